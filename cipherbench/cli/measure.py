"""`verify` and `run`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cipherbench.cli.options import (
    ArchitecturesOption,
    CiphersArgument,
    DatabaseOption,
    FormatOption,
    HlsToolOption,
    InterfaceOption,
    JobsOption,
    MethodOption,
    SchedulerOption,
    SetsOption,
    TimeLimitOption,
    UnitOption,
)

app = typer.Typer()


@app.command()
def verify(
    ciphers: CiphersArgument = None,
    sets: SetsOption = None,
    architectures: ArchitecturesOption = None,
    interface: InterfaceOption = None,
    operation: UnitOption = None,
    method: MethodOption = None,
    kat: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Known answers in place of the generated vectors: a KAT file in NIST's lightweight format, "
            "a CAVP .rsp file for GCM or CCM, or a folder with pdi.txt, sdi.txt and do.txt.",
        ),
    ] = None,
    hls_tool: HlsToolOption = "builtin",
    jobs: JobsOption = None,
    time_limit: TimeLimitOption = None,
    form: FormatOption = "table",
) -> None:
    """Simulate cores against their vectors, and count their cycles."""
    from cipherbench.cli.progress import Display
    from cipherbench.flows.engine.runner import Runner
    from cipherbench.flows.measure.design import select_designs
    from cipherbench.flows.measure.verdicts import verify_all
    from cipherbench.results_db.output.tables import Column, print_rows

    designs = select_designs(
        ciphers or (), sets or (), method, hls_tool, None, architectures or (), interface, operation
    )
    with Display("Verifying", len(designs)) as display:
        runner = Runner(jobs, time_limit_s=time_limit, watcher=display.watch)
        verdicts = verify_all(
            designs, runner, kat, lambda verdict: display.tell(str(verdict)), display.console.print
        )
    has_units = any(design.core.operation for design in designs)
    of_units = [Column("percent_of_peak", "% of peak, 1,500 B", ".1f"), Column("latency_cycles", "Latency")]
    has_ciphers = any(design.core.cipher.is_aead for design in designs)
    has_operations = not all(design.core.cipher.is_aead for design in designs)
    of_ciphers = [
        Column("block_bits", "Block bits"),
        Column("cycles_per_block", "Cycles/block", "g"),
        Column("decrypt_cycles_per_block", "Decrypt", "g"),
        Column("ad_cycles_per_block", "AD", "g"),
        Column("fixed_cycles", "Per message", "g"),
        Column("key_cycles", "Per key"),
    ]
    of_operations = [
        Column("cycles_per_operation", "Cycles/operation", ",d"),
        Column("cycles_per_public_operation", "RSA public", ",d"),
    ]
    columns = [
        Column("core", "Core"),
        *([Column("architecture", "Architecture")] if architectures or has_units else []),
        *[Column("interface", "Interface")] * any(verdict.interface != "caesar" for verdict in verdicts),
        Column("method", "Method"),
        Column("hls_tool", "HLS tool"),
        Column("passed", "Passed"),
        Column("vectors", "Vectors"),
        *of_ciphers * has_ciphers,
        *of_units * has_units,
        *of_operations * has_operations,
        Column("constant_time", "Constant time"),
    ]
    caption = (
        "Cycles counted in simulation: per block of encryption, decryption and associated data (AD), "
        "and the fixed cost per message and per key."
        if has_ciphers
        else "Cycles of one operation, counted in simulation with its bus transfers."
    )
    print_rows([vars(verdict) for verdict in verdicts], form, columns, caption=caption)
    raise typer.Exit(0 if all(verdict.passed for verdict in verdicts) else 1)


@app.command()
def run(
    ciphers: CiphersArgument = None,
    sets: SetsOption = None,
    architectures: ArchitecturesOption = None,
    interface: InterfaceOption = None,
    operation: UnitOption = None,
    method: MethodOption = None,
    target: Annotated[
        str | None,
        typer.Option(
            help="ecp5 (the default), artix7-open, osu018, ecp5-estimate, xc7-estimate, artix7 or virtex7."
        ),
    ] = None,
    part: Annotated[str | None, typer.Option(help="Any AMD part, for Vivado, in place of --target.")] = None,
    liberty: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own cell library (.lib or .lib.gz), in place of --target."),
    ] = None,
    hls_tool: HlsToolOption = "builtin",
    seeds: Annotated[int, typer.Option(min=1, max=1000, help="Place and route with seeds 1 to N.")] = 3,
    tuning: Annotated[
        bool, typer.Option("--tuning", help="Try an edit on the seeds from 101, and store nothing.")
    ] = False,
    options: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A mapping (wide, narrow) in place of the manifest's, a Vivado strategy, or `all`.",
        ),
    ] = None,
    budget: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=1000,
            metavar="N",
            help="Search with N runs per core. Vivado targets do by default, with 20.",
        ),
    ] = None,
    goal: Annotated[
        Literal["throughput", "throughput-per-area"], typer.Option(help="What a search aims at.")
    ] = "throughput-per-area",
    period: Annotated[
        float | None, typer.Option(metavar="NS", help="One Vivado run at this clock period, with no search.")
    ] = None,
    jobs: JobsOption = None,
    time_limit: TimeLimitOption = None,
    scheduler: SchedulerOption = None,
    db: DatabaseOption = None,
    form: FormatOption = "table",
) -> None:
    """Verify cores, take them through an FPGA or ASIC flow, and store the results."""
    from cipherbench.cli.batch import Machines, run_batch, run_unstored
    from cipherbench.flows.campaign.tasks import Request, tasks_of
    from cipherbench.flows.measure.design import select_designs
    from cipherbench.flows.targets.registry import choose_target

    designs = select_designs(
        ciphers or (), sets or (), method, hls_tool, None, architectures or (), interface, operation
    )
    device = choose_target(target, part, default="ecp5", liberty=liberty)
    tasks = tasks_of([Request(designs, device, seeds, options or (), budget, goal, period, tuning)])
    machines = Machines(jobs, time_limit, scheduler)
    if tuning:
        passed = run_unstored(tasks, machines, form)
    else:
        passed = run_batch(tasks, machines, db, form, retry_failed=True)
    if not passed:
        raise typer.Exit(1)
