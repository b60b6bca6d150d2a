"""`cipherbench vectors`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from cipherbench.cli.options import InterfaceOption

app = typer.Typer()


@app.command()
def vectors(
    name: Annotated[str, typer.Argument(metavar="CIPHER", help="An id or a variant name.")],
    out: Annotated[
        Path, typer.Option("--out", metavar="DIR", help="The folder to write to; made if missing.")
    ],
    file_format: Annotated[
        Literal["caesar", "lwc", "nist"] | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="nist: one KAT file. caesar or lwc: as --interface. Default: pdi.txt, sdi.txt and do.txt.",
        ),
    ] = None,
    architecture: Annotated[
        str, typer.Option("--arch", metavar="NAME", help="Whose block and buses to write for.")
    ] = "default",
    interface: InterfaceOption = None,
    operation: Annotated[
        Literal["encrypt", "decrypt"] | None,
        typer.Option(case_sensitive=False, help="Which unit of a line-rate design. Default: encrypt."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are already there.")] = False,
) -> None:
    """Write a cipher's test vectors for another testbench."""
    from cipherbench.api_wrappers.axis.stimuli import all_frames
    from cipherbench.api_wrappers.registry import settings_behind
    from cipherbench.api_wrappers.segments.vector_export import export_vectors, save_vectors
    from cipherbench.ciphers.architectures import built_as
    from cipherbench.ciphers.catalogue import Catalogue
    from cipherbench.ciphers.line_rate import unit_for, units_named, units_of
    from cipherbench.ciphers.manifest import AxisApi
    from cipherbench.results_db.records import AXIS

    if file_format not in (None, "nist"):
        if interface and interface.casefold() != file_format:
            raise typer.BadParameter(
                f"{file_format} contradicts --interface {interface}", param_hint="--format"
            )
        interface = file_format
    catalogue = Catalogue()
    cipher = catalogue.find(name)
    cipher.require_aead()
    wants_unit = interface.casefold() == AXIS if interface else not catalogue.cores_of(cipher)
    if units := units_named(units_of(cipher), architecture, by_default=wants_unit and file_format != "nist"):
        architecture = unit_for(units, operation).architecture
    built = built_as(cipher.manifest, architecture)
    if interface is not None:
        built = settings_behind(built, interface, cipher.id)
    if isinstance(built.api, AxisApi) and file_format != "nist":
        paths = save_vectors(all_frames(cipher.model(), built.sizes, built.api).files(), out, overwrite=force)
    else:
        paths = export_vectors(cipher.model(), built, out, as_nist=file_format == "nist", overwrite=force)
    for path in paths:
        print(path)
