"""Writes the entity that holds the tasks. A lone task with only FIFO ports and scalar inputs needs none."""

from dataclasses import dataclass, field
from pathlib import Path

from cipherbench.hls_compiler.assembly.pinout import Pinout
from cipherbench.hls_compiler.elaborate.task import Design
from cipherbench.hls_compiler.fifos import plan_fifo
from cipherbench.hls_compiler.hardware.vhdl_names import Names
from cipherbench.hls_compiler.hardware.vhdl_process import comment, wrapped
from cipherbench.hls_compiler.ir.program import Port, Program
from cipherbench.hls_compiler.structure import End, Structure

_TEMPLATES = Path(__file__).with_name("templates")
# What the templates declare within their blocks.
_LOCAL_NAMES = """words word_array first next_free count held last_word waiting result accepted answering
read_word write_address read_address starts restarts finished began interrupts_on enabled_events events k
newest given fetched passed offered parked has_given has_stored has_fetched has_passed has_offered has_parked
shrank fetches passes offers"""
_SUFFIXES = {
    "input stream": {"data": "_dout", "ready": "_empty_n", "moves": "_read"},
    "output stream": {"data": "_din", "ready": "_full_n", "moves": "_write"},
    "scalar": {"data": ""},
}
_HANDSHAKES = {
    "start": {"ready": "ap_start", "moves": "ap_ready", "idle": "ap_idle"},
    "done": {"data": "ap_return", "moves": "ap_done"},
}


@dataclass
class Wires:
    """The signals of one end. `moves` says that a word moves now."""

    width: int
    data: str
    ready: str
    moves: str
    idle: str
    users: list["Wires"] = field(default_factory=list)  # where several tasks drive it
    is_written: bool = False
    is_used: bool = True


def is_plain(pinout: Pinout, tasks: int) -> bool:
    structure = pinout.structure
    if tasks > 1 or structure.fifos or structure.rams or pinout.memories or pinout.reset != "ap_rst":
        return False
    if structure.control and structure.control.mode != "ap_ctrl_hs":
        return False
    return all(each.interface.mode == "ap_fifo" or each.end.kind == "scalar" for each in pinout.handshakes)


def name_ports(pinout: Pinout, programs: list[Program]) -> None:
    """Gives the tasks' ports the names and the order that their entities will have."""
    if is_plain(pinout, len(programs)):
        control = pinout.structure.control
        for each in pinout.handshakes:
            each.end.ports[0].name = each.stem
        ends = [
            *([control.start, control.done] if control else []),
            *[each.end for each in pinout.handshakes],
        ]
        programs[0].ports = [end.ports[0] for end in ends]
        return
    for program in programs:
        names = Names()
        for port in program.ports:
            if port.kind in _SUFFIXES:
                port.name = names.external(port.name, tuple(_SUFFIXES[port.kind].values()))


def write_top_entity(pinout: Pinout, designs: list[Design], entities: list[str]) -> str:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    names = pinout.names
    local = {name: names.internal(name) for name in _LOCAL_NAMES.split()}
    wires = {end: _wires(end, names) for end in _ends(pinout.structure)}
    of_port = {
        port: each.users[k] if each.users else each
        for end, each in wires.items()
        for k, port in enumerate(end.ports)
    }
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"comment": comment, "aggregate": _aggregate, "fifo_plan": plan_fifo}
    environment.globals |= {"wires": wires, "label": names.internal, "n": local, "reset": pinout.reset}
    return environment.get_template("top.vhd.j2").render(
        pinout=pinout,
        structure=pinout.structure,
        tasks={
            entity: [pair for port in design.program.ports for pair in _bindings(port, of_port[port])]
            for entity, design in zip(entities, designs, strict=True)
        },
    )


def _ends(structure: Structure) -> list[End]:
    ends = [structure.control.start, structure.control.done] if structure.control else []
    for fifo in structure.fifos:
        ends += [fifo.sink, fifo.source, *filter(None, [fifo.head])]
    for each in structure.interfaces:
        ends += [end for end in (each.source, each.sink) if end and end.ports]
    banks = [
        *[ram.bank for ram in structure.rams],
        *[each.bank for each in structure.interfaces if each.bank],
    ]
    return ends + [end for bank in banks if bank.request.ports for end in (bank.request, bank.answer)]


def _wires(end: End, names: Names) -> Wires:
    is_written = end.kind in ("output stream", "done")
    stem = {"start": "start", "done": "done"}.get(end.kind, f"{end.name}_{'put' if is_written else 'get'}")

    def made() -> Wires:
        data, ready, moves, idle = [
            names.internal(f"{stem}_{role}") for role in ("data", "ready", "moves", "idle")
        ]
        return Wires(
            end.width, data, ready, moves, idle * (end.kind == "start"), [], is_written, bool(end.ports)
        )

    whole = made()
    if len(end.ports) > 1 and end.kind != "scalar":
        whole.users = [made() for _ in end.ports]
        for user in whole.users:
            user.ready, user.data = whole.ready, user.data if is_written else whole.data
    return whole


def _bindings(port: Port, wires: Wires) -> list[tuple[str, str]]:
    formals = _HANDSHAKES.get(port.kind) or {
        role: port.name + end for role, end in _SUFFIXES[port.kind].items()
    }
    return [
        (formal, getattr(wires, role)) for role, formal in formals.items() if role != "data" or port.width
    ]


def _aggregate(words: list[int], width: int) -> str:
    literals = [f'x"{word:0{width // 4}X}"' if width % 4 == 0 else f'"{word:0{width}b}"' for word in words]
    while literals and not words[len(literals) - 1]:
        literals.pop()
    rest = ["others => (others => '0')"] * (len(literals) < len(words))
    return "\n".join(
        wrapped(f"({'0 => ' * (len(words) == 1 == len(literals))}{', '.join(literals + rest)})", 6)
    ).lstrip()
