"""A core with the HLS tool that compiles it, and the hardware that the two make in the wrapper."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, get_args

from cipherbench.api_wrappers.axi_lite.interface import AxiLite, Scripts
from cipherbench.api_wrappers.interface import Interface, Stimuli, Vectors
from cipherbench.api_wrappers.registry import (
    BUS,
    behind,
    cpp_interface_of,
    find_interface,
    interface_of,
    stream_interface_of,
)
from cipherbench.ciphers.catalogue import Catalogue, with_parameters
from cipherbench.ciphers.cipher import METHODS, Core, Method
from cipherbench.ciphers.manifest import DEFAULT_ARCHITECTURE, LANE_BITS, Direction
from cipherbench.errors import InputError, unknown_name
from cipherbench.flows.engine.failures import StepFailedError
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.engine.threads import Once
from cipherbench.flows.hdl.essence import essence
from cipherbench.flows.hdl.forms import Forms, forms_among, forms_from
from cipherbench.flows.hdl.hardware import Hardware
from cipherbench.flows.hdl.languages import Language
from cipherbench.flows.hdl.source_files import SourceFiles, generated_files
from cipherbench.flows.hdl.vhdl_units import with_vhdl_dependencies
from cipherbench.flows.hls.protocol import Generated
from cipherbench.flows.hls.registry import DEFAULT_HLS_TOOL, find_hls_tool
from cipherbench.flows.measure.core_files import (
    CPP_SOURCE,
    core_files,
    wrapper_files,
)
from cipherbench.flows.measure.studies import allowed_hard_blocks, read_studies
from cipherbench.flows.measure.whole_design_files import CORE as WHOLE_DESIGNS_CORE
from cipherbench.results_db.records import HardBlock

# The two cores of a pair get the same vectors, and a model in Python takes a while to make them.
_stimuli: Once[Stimuli[Any]] = Once()
_scripts: Once[Scripts] = Once()


@dataclass(frozen=True)
class Design:
    core: Core
    hls_tool: str | None  # None for hand-written RTL
    hard_blocks: frozenset[HardBlock] = frozenset()
    forms: Forms = ()

    @cached_property
    def files(self) -> SourceFiles:
        """Read once, so that an edit during a long run cannot part the figures from their hash."""
        return core_files(self.core, self.forms)

    def in_forms(self, choice: Mapping[str, str]) -> "Design":
        """Always the same object for one choice, so that its files too are read once."""
        forms = forms_from(choice)
        return self if forms == self.forms else self._in_forms.setdefault(forms, replace(self, forms=forms))

    @cached_property
    def _in_forms(self) -> dict[Forms, "Design"]:
        return {}

    @property
    def used_forms(self) -> Forms:
        return forms_among(self.files.origins.values(), self.forms)

    @property
    def interface(self) -> Interface[Any] | AxiLite:
        return interface_of(self.core)

    @property
    def is_large(self) -> bool:
        """By its architecture and not by its area, so that both cores of a pair are treated alike."""
        return bool(self.core.operation) and self.core.api.bus_bits > LANE_BITS

    @property
    def hls_tool_version(self) -> str | None:
        return find_hls_tool(self.hls_tool).version() if self.hls_tool else None

    @property
    def cpp_source(self) -> str:
        return f"{self.core.folder.name}/{CPP_SOURCE}"

    @property
    def unused_parameters(self) -> list[str]:
        """Those that set this architecture apart from the default, and that no source names."""
        default = self.core.cipher.manifest.with_architecture(DEFAULT_ARCHITECTURE).parameters
        code = b" ".join(essence(file) for file in self.files.by_name.values() if file.origin)
        words = set(re.findall(rb"\w+", code.lower()))
        changed = set() if self.core.imported else self.core.manifest.parameters.items() - default.items()
        return sorted(name for name, _ in changed if name.encode() not in words)

    def stimuli(self, kat: Path | None = None) -> Stimuli[Any]:
        core = self.core
        key = (core.cipher, core.sizes, core.api, kat, core.imported and core.folder, core.whole_design)
        return _stimuli.get(key, lambda: stream_interface_of(core).stimuli(core, kat))

    def scripts(self, kat: Path | None = None) -> Scripts:
        """What a public-key core has in place of stimuli."""
        return _scripts.get((self.core.cipher, kat), lambda: BUS.scripts(self.core, kat))

    def vector_sets(self) -> Sequence[Vectors]:
        return self.stimuli().sets if self.core.cipher.is_aead else self.scripts().sets

    def build(self, runner: Runner) -> tuple[Hardware, Generated | None]:
        """The core in its wrapper, and what the HLS tool made for it."""
        core, interface, vhdl, generated = self.core, self.interface, self.files, None
        if self.hls_tool:
            cpp = cpp_interface_of(core)
            generated = find_hls_tool(self.hls_tool).compile(
                self.files, self.cpp_source, cpp.hls_top, core.label, runner
            )
            try:
                adapter = cpp.hls_adapter(core, generated.top_vhdl)
            except InputError as error:  # one core's wrong ports must not stop a batch
                raise StepFailedError("bind ports", f"{core.folder / CPP_SOURCE}: {error}") from None
            vhdl = generated.files | generated_files(
                {"generated/adapter.vhd": adapter.encode()}, Language.VHDL_2008
            )
        files = with_vhdl_dependencies(vhdl | wrapper_files(core), SourceFiles())
        by_vendor = bool(generated and generated.by_vendor)
        generics = interface.generics(core)
        hardware = Hardware(core.label, files, interface.top, generics, interface.core_entity, by_vendor)
        if core.whole_design:
            hardware = replace(hardware, core_entity=WHOLE_DESIGNS_CORE, lenient=True)
        return replace(hardware, hard_blocks=self.hard_blocks, is_large=self.is_large), generated


def select_designs(
    names: Sequence[str] = (),
    sets: Sequence[str] = (),
    method: Method | None = None,
    hls_tool: str = DEFAULT_HLS_TOOL,
    workspace: Path | None = None,
    architectures: Sequence[str] = (),
    interface: str | None = None,
    operation: str | None = None,
) -> list[Design]:
    methods = METHODS if method is None else [method]
    interfaces = () if interface is None else [interface]
    found = designs_in(
        Catalogue(workspace), names, sets, methods, [hls_tool], architectures, None, interfaces
    )
    return for_operation(found, operation)


def for_operation(found: Sequence[Design], operation: str | None) -> list[Design]:
    """Leaves out the line-rate units of the other direction."""
    if operation not in (None, *get_args(Direction)):
        raise unknown_name("operation", str(operation), get_args(Direction))
    designs = [design for design in found if not operation or design.core.operation in (None, operation)]
    if not designs:
        raise InputError(f"{found[0].core.design_name} is not a unit to {operation}")
    return designs


def designs_in(
    catalogue: Catalogue,
    names: Sequence[str],
    sets: Sequence[str],
    methods: Sequence[str],
    hls_tools: Sequence[str],
    architectures: Sequence[str] = (),
    parameters: Mapping[str, Sequence[int]] | None = None,
    interfaces: Sequence[str] = (),
) -> list[Design]:
    """An HLS core makes a design with each of the tools. With no interface named, each core has its own."""
    for method in methods:
        if method not in METHODS:
            raise unknown_name("method", str(method), METHODS)
    for tool in hls_tools:
        find_hls_tool(tool)
    interfaces = [find_interface(name).name for name in interfaces]
    chosen_methods = [method for method in METHODS if method in methods]
    cores = catalogue.cores(names, sets, chosen_methods, architectures, interfaces)
    if not cores:
        raise InputError("the selected ciphers have no such core")
    cores = with_parameters(cores, parameters or {})
    if interfaces:
        cores = _behind_each(cores, interfaces, names, catalogue)
    studies = read_studies(catalogue)
    return [
        Design(core, tool, allowed_hard_blocks(core, studies))
        for core in cores
        for tool in (hls_tools if core.method == "hls" else [None])
    ]


def _behind_each(
    cores: Sequence[Core], interfaces: Sequence[str], names: Sequence[str], catalogue: Catalogue
) -> list[Core]:
    """A core that an interface cannot carry is left out with a note, unless a name then selects nothing."""
    carried: list[Core] = []
    refusals: dict[Core, str] = {}
    for core, interface in product(cores, dict.fromkeys(interfaces)):
        try:
            carried.append(behind(core, interface))
        except InputError as error:
            refusals[core] = str(error)
    for name in names:
        named = {core.name for core in catalogue.cores([name])}
        if not any(core.name in named for core in carried):
            raise InputError(next(refusal for core, refusal in refusals.items() if core.name in named))
    if not carried:
        raise InputError(next(iter(refusals.values())))
    for refusal in dict.fromkeys(refusals.values()):
        logging.getLogger("cipherbench").warning(f"Left out: {refusal}")
    return carried
