"""A cipher's line-rate units. They take long to build, so a command covers them only when asked to."""

from collections.abc import Sequence

from cipherbench.ciphers.cipher import METHODS, Cipher, Core, Method
from cipherbench.ciphers.manifest import DECRYPTION_SUFFIX, DEFAULT_ARCHITECTURE, EVERY_ARCHITECTURE
from cipherbench.errors import InputError

LINE_RATE_SET = "line-rate"


def units_of(cipher: Cipher, methods: Sequence[Method] = METHODS) -> list[Core]:
    """For each width, the unit that encrypts and then the one that decrypts, each by every method."""
    manifest = cipher.manifest
    if not manifest.line_rate:
        return []
    return [
        Core(cipher, cipher.id, method, folder, manifest.with_architecture(name), name)
        for name in manifest.line_rate.units
        for method in methods
        if (folder := cipher.folder.parents[1] / method / manifest.line_rate.cores).is_dir()
    ]


def units_named(units: Sequence[Core], architecture: str, *, by_default: bool) -> list[Core]:
    """With `by_default`, `default` means the first width and `all` every width. A width has both units."""
    name = architecture.strip().casefold()
    if by_default and name == EVERY_ARCHITECTURE:
        return list(units)
    if by_default and name == DEFAULT_ARCHITECTURE and units:
        name = units[0].architecture
    return [unit for unit in units if unit.architecture in (name, name + DECRYPTION_SUFFIX)]


def unit_for(units: Sequence[Core], operation: str | None) -> Core:
    """Of one width. With no operation named, the first."""
    if len({unit.architecture.removesuffix(DECRYPTION_SUFFIX) for unit in units}) > 1:
        raise InputError("name one width, such as lanes1")
    if not (found := [unit for unit in units if operation in (None, unit.operation)]):
        raise InputError(f"{units[0].design_name} is not a unit to {operation}")
    return found[0]
