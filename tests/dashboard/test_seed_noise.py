"""What the pages say of seed noise and close rivals."""

from cipherbench.dashboard.static_site import write_site
from cipherbench.results_db.analysis.query import Query
from cipherbench.results_db.analysis.results import Results
from tests.results_db.analysis.test_analysis import pairs
from tests.results_db.made_up import sources


def test_the_pages_show_ties_intervals_and_close_rivals(tmp_path):
    runs = pairs(a=(400, 360), b=(140, 100), c=(104, 120), d=(100, 90), e=(20, 20))
    write_site(Results(runs, sources(runs)), Query(), tmp_path / "site")
    ranking, correlation = ((tmp_path / f"site/{page}.html").read_text() for page in ("index", "correlation"))
    assert "within the seed noise, which is 3.4%" in ranking and "(=3, 2)" in ranking
    for words in ("HLS orders 1 of 2 pairs alike", "95%: -0.37 to 1.00", "B, at 1.40 (95%: 1.27 to 1.54)"):
        assert words in correlation
    assert ">1.22<" in correlation  # the upper end of A's ratio, in the table
