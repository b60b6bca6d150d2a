"""A standard-cell library as a target: Yosys maps to it and OpenSTA times the result, before any layout."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar, Literal

from cipherbench.api_wrappers.aead import workload
from cipherbench.api_wrappers.axis import workload as bursts
from cipherbench.ciphers.manifest import Synthesis
from cipherbench.flows.engine.failures import StepFailedError
from cipherbench.flows.engine.plan import digest_of
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.engine.toolchain import versions
from cipherbench.flows.hdl.essence import own_code
from cipherbench.flows.hdl.hardware import Hardware, StreamTest
from cipherbench.flows.targets.open_tools import with_sound_verilog
from cipherbench.flows.tools import liberty
from cipherbench.flows.tools.figures import AsicFigures, Setting
from cipherbench.flows.tools.ghdl.finder import GHDL
from cipherbench.flows.tools.ghdl.translation import translation_version
from cipherbench.flows.tools.liberty import mapping
from cipherbench.flows.tools.liberty.library import Library
from cipherbench.flows.tools.liberty.netlist import as_gates
from cipherbench.flows.tools.netlist.check import check_gates
from cipherbench.flows.tools.opensta.finder import OPENSTA
from cipherbench.flows.tools.yosys.finder import YOSYS
from cipherbench.results_db.records import BEFORE_LAYOUT, GE

_POWER_UP = "A chip's flip-flops have no value at power-up: all that the core relies on must be reset."


class AsicTarget:
    summary: Literal["median", "best"] = "median"
    option_choices: tuple[str, ...] = ("default",)
    forms: ClassVar[Mapping[str, str]] = {}

    def __init__(self, name: str, library: Callable[[], Library], *, is_users: bool = False) -> None:
        """A library that we supply is fetched and read only when it is needed."""
        self.name = name
        self._read_library = library
        self._is_users = is_users

    @cached_property
    def library(self) -> Library:
        return self._read_library()

    @property
    def users_file(self) -> str | None:
        return str(self.library.path.absolute()) if self._is_users else None

    @property
    def labels(self) -> dict[str, str | None]:
        """What every run stores, whether or not it passes."""
        return {
            "area_unit": GE,
            "stage": BEFORE_LAYOUT,
            "library": self.library.name,
            "library_digest": self.library.digest,
            "library_file": self.users_file,
        }

    def default_options(self, synthesis: Synthesis) -> str:
        return "default"

    def settings(self, options: str, seeds: int) -> list[Setting]:
        return [Setting(options)]

    def tools(self) -> Mapping[str, str]:
        identity = f"{self.library.name} {self.library.digest}"
        return versions(GHDL, YOSYS, OPENSTA) | {"liberty": identity, "scripts": _scripts_version()}

    def implement(
        self, hardware: Hardware, test: StreamTest, setting: Setting, runner: Runner
    ) -> AsicFigures:
        return with_sound_verilog(
            hardware, runner, lambda verilog: self._measure(hardware, verilog, test, runner)
        )

    def _measure(self, hardware: Hardware, verilog: bytes, test: StreamTest, runner: Runner) -> AsicFigures:
        # These load NumPy, which a command that only lists the targets must not wait for.
        from cipherbench.flows.tools.liberty import energy
        from cipherbench.flows.tools.opensta import plans as opensta

        netlist = mapping.map_design(hardware, verilog, self.library, runner)
        lacking = energy.missing_for_energy(netlist)
        episodes = () if lacking else test.workload()
        try:
            checked = check_gates(hardware, test, as_gates(netlist), runner, episodes)
        except StepFailedError as failure:
            if not failure.is_verdict:
                raise
            raise StepFailedError(failure.step, f"{failure}\n{_POWER_UP}", kind=failure.kind) from None
        timed = opensta.time_netlist(netlist, hardware.label, runner)
        wrapper_um2 = mapping.wrapper_area(hardware, verilog, self.library, runner)
        figures = AsicFigures(
            area=self._gate_equivalents(netlist.area_um2),
            area_um2=round(netlist.area_um2, 4),
            wrapper_area=self._gate_equivalents(wrapper_um2) if wrapper_um2 else None,
            ffs=netlist.flip_flops,
            fmax_mhz=1000 / timed.period_ns,
            critical_path=timed.critical_path,
            findings=(f"no energy figure, as the library has no {lacking}",) if lacking else (),
        )
        if not episodes:
            return figures
        return replace(figures, energy=energy.of_episodes(netlist, timed.signals, timed.period_ns, checked))

    def _gate_equivalents(self, area_um2: float) -> float:
        return round(area_um2 / self.library.nand.area, 2)


@cache
def _scripts_version() -> str:
    """Our own code makes the figures here, so it counts as a script, and so does the choice of messages."""
    from cipherbench.flows.tools.opensta import plans as opensta

    modules = [
        *sorted(Path(liberty.__file__).parent.glob("*.py")),
        Path(opensta.__file__),
        Path(workload.__file__),
        Path(bursts.__file__),
    ]
    scripts = [path.read_bytes() for path in (*mapping.SCRIPTS, *opensta.TEMPLATES.paths(opensta.TEMPLATE))]
    return digest_of([*map(own_code, modules)], scripts, translation_version())[:8]
