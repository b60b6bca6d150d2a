"""Measure a core with each form of a shared primitive: `python -m benchmarks.forms TARGET...`.

Seeds start at 101, so that no form is chosen on the seeds that results are reported for.
"""

import argparse
from statistics import median, median_low

from cipherbench.ciphers.cipher import BUILT_IN, METHODS
from cipherbench.flows.campaign.tasks import for_tuning
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.forms import COMMON
from cipherbench.flows.measure.design import Design, select_designs
from cipherbench.flows.measure.verification import verify
from cipherbench.flows.targets.protocol import Target
from cipherbench.flows.targets.registry import find_target
from cipherbench.flows.tools.figures import AsicFigures


def row(design: Design, target: Target, options: str, seeds: int, runner: Runner) -> str:
    verified = verify(design, runner)
    settings = [for_tuning(each) for each in target.settings(options, seeds)]
    runs = [target.implement(verified.hardware, verified.test, setting, runner) for setting in settings]
    area = median_low(run.area if isinstance(run, AsicFigures) else run.luts for run in runs)
    if not (clocks := sorted(run.fmax_mhz for run in runs if run.fmax_mhz)):
        return f"{area:,.0f} | |"
    mbps = verified.timing.block_bits * median(clocks) / verified.timing.cycles["encrypt"].per_block
    return f"{area:,.0f} | {median(clocks):.1f} ({clocks[0]:.1f} to {clocks[-1]:.1f}) | {mbps / area:.3g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--cipher", default="jambu_aes")
    parser.add_argument("--method", default="rtl", choices=METHODS)
    parser.add_argument("--primitive", default="aes_sbox")
    parser.add_argument("--options", help="a mapping in place of the manifest's")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    design = select_designs([arguments.cipher], method=arguments.method)[0]
    others = sorted((BUILT_IN / arguments.method / COMMON / "forms" / arguments.primitive).iterdir())
    choices = {"usual": {}} | {form.name: {arguments.primitive: form.name} for form in others}
    print("| Target | Options | Form | Area | MHz | Throughput/area |")
    for target in map(find_target, arguments.targets):
        options = arguments.options or target.default_options(design.core.manifest.synthesis)
        for form, choice in choices.items():
            figures = row(design.in_forms(choice), target, options, arguments.seeds, Runner(1))
            print(f"| {target.name} | {options} | {form} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
