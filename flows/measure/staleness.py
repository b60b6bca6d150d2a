"""The hash of all that decided a run, and whether a stored one still holds.

It rests on what was produced, the vectors and the HDL, so a comment or a moved file outdates nothing.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from cipherbench.api_wrappers.registry import cpp_interface_of, interface_of
from cipherbench.ciphers.cipher import BUILT_IN, KAT_FOLDER, Cipher, Core
from cipherbench.errors import InputError
from cipherbench.flows.c_model import REFERENCE_FOLDER
from cipherbench.flows.engine.failures import StepFailedError
from cipherbench.flows.engine.files import draft_of
from cipherbench.flows.engine.folders import cache_folder
from cipherbench.flows.engine.plan import Encoded, digest_of, encoded
from cipherbench.flows.engine.runner import Runner
from cipherbench.flows.hdl.essence import essence_of, own_code, with_numbered_signals
from cipherbench.flows.hdl.hardware import Hardware
from cipherbench.flows.hls.registry import DEFAULT_HLS_TOOL
from cipherbench.flows.measure.core_files import wrapper_files
from cipherbench.flows.measure.design import Design
from cipherbench.flows.tools.yosys import output_registers
from cipherbench.results_db.known import FORMS_MARK

_DIGITS = 10
_NAMES_MARK = "/"  # in the logic of a compiled core, before the part that tells its signals' names too
_NO_VECTORS = "none"  # the model is broken
_samples: WeakKeyDictionary[Cipher, dict[object, str]] = WeakKeyDictionary()  # by sizes and API


class SourceHash(NamedTuple):
    frame: str  # the wrapper, its settings, the hard blocks allowed, and what judges and counts
    logic: str  # the HDL of the core, or the C++ where there is none to compare
    vectors: str
    recipe: str  # the very bytes that these came from, which spares producing them again, and the forms

    def __str__(self) -> str:
        return ".".join(self)

    @classmethod
    def read(cls, text: str) -> "SourceHash":
        """A hash of another form is all frame, and so matches no present one."""
        parts = text.split(".")
        return cls(*parts) if len(parts) == len(cls._fields) else cls(text, "", "", "")

    @property
    def logic_without_names(self) -> str:
        return self.logic.partition(_NAMES_MARK)[0]


@dataclass(frozen=True)
class Fingerprint:
    """Of a design's sources as they are now. Each part is worked out when it is first needed."""

    design: Design

    @property
    def inputs(self) -> tuple[str, str, str]:
        """What tells one run from another, before anything is compiled."""
        return self._frame, self._written_logic, self._vectors

    def of_run(self, verified: Hardware | None = None) -> str:
        logic = self._written_logic
        if verified and self.is_compiled_here:
            essence = essence_of(verified.files)
            logic = _without_names(essence) + _NAMES_MARK + _short(essence)
        return str(SourceHash(self._frame, logic, self._vectors, self._recipe))

    def renewed(self, stored_hash: str) -> str:
        """For a run with these very `inputs`: with today's recipe, `holds` has nothing to produce."""
        return str(SourceHash.read(stored_hash)._replace(recipe=self._recipe))

    def holds(self, stored_hash: str) -> bool:
        """The cheap parts are compared first: the others may run the model and the compiler."""
        stored = SourceHash.read(stored_hash)
        if stored.frame != self._frame:
            return False
        if stored.recipe == self._recipe:
            return True
        logic = stored.logic_without_names
        same_logic = logic == self._written_logic or logic == self._compiled_logic
        return same_logic and stored.vectors == self._vectors

    def require_vectors(self) -> None:
        """Raises InputError unless the model gives the vectors that the hash stands for."""
        if self._made_vectors != self._vectors:
            _memo(self._vector_recipe).unlink(missing_ok=True)
            raise InputError(f"{self.design.core.cipher.id}: the model's answers changed during the run")

    @property
    def is_compiled_here(self) -> bool:
        """Another tool's work is too slow to repeat for a ranking, and may not be installed."""
        return self.design.hls_tool == DEFAULT_HLS_TOOL

    @cached_property
    def _frame(self) -> str:
        core, interface = self.design.core, self.design.interface
        packers = [Path(output_registers.__file__)] if "brams" in self.design.hard_blocks else []
        return _short(
            essence_of(wrapper_files(core)),
            dict(interface.generics(core)),
            _own_code_of(*interface.judges, *packers),
            sorted(self.design.hard_blocks),
            *["large"] * self.design.is_large,
        )

    @cached_property
    def _written_logic(self) -> str:
        design = self.design
        adapter = (
            _own_code_of(*cpp_interface_of(design.core).hls_adapter_sources) if design.hls_tool else None
        )
        compiler = design.hls_tool_version if self.is_compiled_here else None
        return _short(essence_of(design.files), adapter, compiler)

    @cached_property
    def _compiled_logic(self) -> str | None:
        with suppress(StepFailedError):
            if self.is_compiled_here:
                return _without_names(essence_of(self.design.build(Runner())[0].files))
        return None

    @cached_property
    def _recipe(self) -> str:
        forms = (f"{FORMS_MARK}{primitive}={form}" for primitive, form in self.design.used_forms)
        return _short(self._written_logic, self._vector_recipe) + "".join(forms)

    @cached_property
    def _vector_recipe(self) -> str:
        core = self.design.core
        own = _contents(core.cipher.source_folder), _contents(core.folder / KAT_FOLDER)
        settings = core.sizes.model_dump(), core.api.model_dump(), core.cipher.manifest.parameters
        kind = [core.whole_design.key_reuse] if core.whole_design else bool(core.imported)
        return digest_of(own, settings, kind, _model_sample(core), _our_programs())

    @cached_property
    def _made_vectors(self) -> str:
        texts = (text for vectors in self.design.vector_sets() for text in vectors.files().values())
        return _short([line for text in texts for line in text.splitlines() if not line.startswith("#")])

    @cached_property
    def _vectors(self) -> str:
        memo = _memo(self._vector_recipe)
        with suppress(OSError, ValueError):
            digest, seal = memo.read_text(encoding="ascii").split()
            if seal == _short(digest, memo.name):
                return digest
        try:
            digest = self._made_vectors
        except InputError:
            return _NO_VECTORS
        with suppress(OSError):  # a ranking needs no cache that it can write
            memo.parent.mkdir(parents=True, exist_ok=True)
            with draft_of(memo) as draft:
                draft.write_text(f"{digest} {_short(digest, memo.name)}", encoding="ascii")
        return digest


def is_same_hardware(source_hash: str, other: str) -> bool:
    """Whether the tools get the very same HDL and vectors. Names count, as they steer the placer."""
    first, second = (SourceHash.read(each)._replace(recipe="") for each in (source_hash, other))
    return first == second


@cache
def fingerprint_of(design: Design) -> Fingerprint:
    """For a batch, whose runs of one design all bear the hash that it had at the start."""
    return Fingerprint(design)


@cache
def installed_version() -> str:
    """Of all that has a part in a design's files, which a version number may not tell."""
    return _short(
        [
            _contents(BUILT_IN / name)
            for name in ("api_wrappers", "ciphers", "flows", "hls", "hls_compiler", "rtl")
        ]
    )


def _short(*parts: object) -> str:
    return digest_of(*parts)[:_DIGITS]


@cache
def _own_code_of(*paths: Path) -> Encoded:
    return encoded([own_code(path) for path in paths])


def _without_names(essence: list[bytes]) -> str:
    """The compiler names its signals after files and lines of the C++."""
    return _short(sorted(map(with_numbered_signals, essence)))


def _memo(recipe: str) -> Path:
    return cache_folder() / "vectors" / recipe[:32]


def _model_sample(core: Core) -> str | None:
    """It shows a change in what a model takes from outside its folder. Ours and imported C take nothing."""
    cipher, folder = core.cipher, core.cipher.source_folder
    if folder.parents[1] == BUILT_IN or not cipher.has_model or _is_imported_c(folder):
        return None
    known, key = _samples.setdefault(cipher, {}), (core.sizes, core.api)
    if key not in known:
        try:
            known[key] = digest_of(interface_of(core).model_sample(core))
        except InputError:
            known[key] = _NO_VECTORS
    return known[key]


def _is_imported_c(folder: Path) -> bool:
    return (folder / REFERENCE_FOLDER).is_dir() and b"c_model" in (folder / "model.py").read_bytes()


@cache
def _our_programs() -> list[str]:
    folders = ("api_wrappers", "ciphers/primitives", "flows/c_model")
    return [
        *(digest_of(_contents(BUILT_IN / name)) for name in folders),
        digest_of(_contents(BUILT_IN / "ciphers", "*.py")),
    ]


def _contents(folder: Path, pattern: str = "**/*") -> dict[str, bytes]:
    paths = (path.relative_to(folder) for path in folder.glob(pattern) if path.is_file())
    return {
        path.as_posix(): (folder / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }
