"""DATAFLOW and hls::task: calls and loops that become state machines of their own.

The parent starts a process through a FIFO that holds its arguments, and collects what it changed at the
region's end. A process that needs an earlier one's result, memory or port waits for a word from that one.
"""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from cipherbench.hls_compiler import limits
from cipherbench.hls_compiler.elaborate.jobs import Job
from cipherbench.hls_compiler.elaborate.objects import Cell, Object
from cipherbench.hls_compiler.elaborate.paths import Path, fixed_parts
from cipherbench.hls_compiler.elaborate.pointers import Indexed, Value
from cipherbench.hls_compiler.elaborate.task import Task
from cipherbench.hls_compiler.errors import CompileError
from cipherbench.hls_compiler.frontend.llvm_module import Function
from cipherbench.hls_compiler.ir.nodes import (
    Node,
    concat,
    const,
    is_const,
    leaf,
    mask,
    part,
    variable,
    zero_extend,
)
from cipherbench.hls_compiler.layout import Layout, packed
from cipherbench.hls_compiler.structure import End, Fifo, fifo


@dataclass(eq=False)
class _Process:
    task: Task
    borrowed: dict[Object, Object] = field(default_factory=dict)  # its own object for each of the parent's
    inputs: dict[Node, Node] = field(default_factory=dict)  # what the parent gives each variable at the start
    waits: list[tuple[Fifo, list[Object]]] = field(
        default_factory=list
    )  # with the parent's objects in the word
    signals: list[tuple[Fifo, list[Object]]] = field(default_factory=list)
    ends: set[End] = field(default_factory=set)  # with those of its own processes
    ending: Path | None = None
    result: Node | None = None  # a variable
    start: Fifo | None = None
    done: Fifo | None = None
    may_be_endless: bool = False

    def uses(self, origin: Object) -> bool:
        return self.borrowed.get(origin) in self.task.memory.whole.touched

    def changes(self, origin: Object) -> bool:
        return self.borrowed.get(origin) in self.task.memory.whole.written

    @property
    def outputs(self) -> list[Object]:
        return [origin for origin in self.borrowed if self.changes(origin) and not origin.words]

    def values(self, origins: list[Object]) -> list[Node]:
        assert self.ending
        return [self.ending.current(self.borrowed[origin].contents) for origin in origins]


class Processes:
    """Those that one task starts."""

    def __init__(self, parent: Task, tasks: list[Task], callers_first: list[Function]) -> None:
        self._parent, self._tasks, self._functions = parent, tasks, callers_first
        self._context = parent.context
        self._counts: Counter[Hashable] = Counter()
        self._running: list[_Process] = []
        self._all: list[_Process] = []
        self._children: list[Processes] = []
        self._point: Hashable = None
        self._is_starting = False
        tasks.append(parent)
        parent.walker.processes = self
        parent.memory.on_use = self._check_object
        parent.builder.on_use = self._check_end

    @property
    def has_only_endless(self) -> bool:
        return bool(self._all) and all(process.task.is_endless for process in self._all)

    def reach(self, path: Path, point: Hashable) -> None:
        self._point = (self._parent.key, point)
        if self._point in self._context.learnt.joins:
            self.join(path)

    def must_have_joined(self) -> None:
        if self._running:
            self._context.learnt.joins.add(self._point)

    def _check_object(self, target: Object) -> None:
        if not self._is_starting and any(
            p.changes(target) or (target.words and p.uses(target)) for p in self._running
        ):
            self.must_have_joined()

    def _check_end(self, end: End) -> None:
        if any(end in process.ends for process in self._running):
            self.must_have_joined()

    def start(self, path: Path, job: Job) -> Node:
        """The result, if the job has one."""
        self._parent.builder.must_be_able_to_wait()
        if job.identity:
            if job.identity.support:
                reason = "each hls::task must be known when compiling; unroll the loop that starts them"
                raise CompileError(reason, self._parent.builder.location)
            if job.identity in self._context.endless_tasks:
                return const(0, 0)
            self._context.endless_tasks.add(job.identity)
        if len(self._tasks) > limits.TASKS:
            raise CompileError(f"the design has over {limits.TASKS} tasks", job.location)
        self._counts[job.key] += 1
        key = (self._parent.key, job.key, self._counts[job.key])
        process = _Process(Task(self._context, key, job.name, job.location))
        process.task.is_endless = bool(job.identity) or key in self._context.learnt.endless
        self._is_starting = True
        self._elaborate(path, process, job)
        self._gather(path, process)
        self._is_starting = False
        self._all.append(process)
        if process.task.is_endless:
            self._start_endless(process)
            return const(0, 0)
        process.may_be_endless = job.is_every_call and self._parent.is_endless and not job.result_width
        self._start_once(path, process)
        return self.join(path) if job.result_width else const(0, 0)

    def _elaborate(self, path: Path, process: _Process, job: Job) -> None:
        task = process.task
        children = Processes(task, self._tasks, self._functions)
        self._children.append(children)
        task.memory.borrow = lambda number: self._lend(path, process, number)
        inner = task.begin(job.interval, [])
        task.defer_entry(inner, lambda entry: self._enter(process, entry))

        def passed(value: Node) -> Node:
            if not value.support:
                return value
            held = variable(job.name, value.width)
            process.inputs[held] = value
            task.builder.assigned[held].append(leaf("input", job.name, value.width))
            return fixed_parts([value], held)

        args: list[Value] = [
            Indexed(passed(arg.base), passed(arg.index), arg.stride)
            if isinstance(arg, Indexed)
            else passed(arg)
            for arg in job.args
        ]
        if after := job.run(task.walker, inner, args):
            process.ending = after[0]
            if job.result_width:
                process.result = variable(job.name, job.result_width)
                process.ending.memory[process.result] = after[1][0]
        task.elaborate_shared_functions(self._functions)
        if process.ending:
            task.builder.run_exits(process.ending)
        process.ends = set(task.builder.ports).union(*[child.ends for child in children._all])

    def _lend(self, path: Path, process: _Process, number: int) -> Object | None:
        if not (origin := self._parent.memory.object(number)):
            return None
        contents = origin.contents if origin.is_constant else variable(origin.name, origin.contents.width)
        copy = Object(
            origin.name, origin.address, contents, origin.size, origin.declaration, origin.is_constant
        )
        copy.words, copy.streams = origin.words, origin.streams
        copy.may_be_longer, copy.is_integer = origin.may_be_longer, origin.is_integer
        if not origin.words and not origin.is_constant:
            used = (
                origin.cells[0].used
                if len(origin.cells) == 1 and not origin.streams
                else mask(contents.width)
            )
            copy.cells = [Cell(0, origin.size, used, variable(f"{origin.name}_changed", 1))]
            process.task.builder.on_entry[copy.cells[0].is_changed] = const(0, 1)
            # Pointers in it are known as far as they are constants.
            unknown = leaf("input", origin.name, contents.width)
            is_changing = any(earlier.changes(origin) for earlier in self._running)
            known = unknown if is_changing else fixed_parts([path.current(origin.contents)], unknown)
            process.task.builder.assigned[contents].append(known)
        process.borrowed[origin] = copy
        return copy

    def _gather(self, path: Path, process: _Process) -> None:
        """Finds where the process gets each object's value, and whom it waits for."""
        memory, sources = self._parent.memory, dict.fromkeys(self._running)
        taken: dict[_Process, list[Object]] = {}
        for earlier in sources:
            shares_memory = any(o.words and process.uses(o) and earlier.uses(o) for o in process.borrowed)
            writes_too = any(
                process.changes(origin) and earlier.changes(origin) for origin in process.borrowed
            )
            if shares_memory or writes_too or earlier.ends & process.ends:
                taken[earlier] = []
        for origin, copy in process.borrowed.items():
            if not process.uses(origin):
                continue
            if not copy.cells:
                memory.note_use(origin, process.changes(origin))
                if origin.words:
                    origin.words.forget(path)
                continue
            [cell] = copy.cells
            if (
                not cell.needs_old_value
                and process.ending
                and is_const(process.ending.current(cell.is_changed), 1)
            ):
                continue
            if writers := [earlier for earlier in self._running if earlier.changes(origin)]:
                taken.setdefault(writers[-1], []).append(origin)
            else:
                process.inputs[copy.contents] = memory.load(path, origin.address, copy.contents.width)
        for earlier, origins in taken.items():
            name = f"{earlier.task.name}_to_{process.task.name}"
            link = self._fifo(name, process, sum(origin.contents.width for origin in origins))
            earlier.signals.append((link, origins))
            process.waits.append((link, origins))
            self._warn_of_streams({earlier}, process.ends, f"'{process.task.name}' starts only after that")

    def _start_endless(self, process: _Process) -> None:
        task = process.task
        if process.waits or process.outputs or any(value.support for value in process.inputs.values()):
            reason = "runs for ever, so it can share only streams and constants with the code around it"
            raise CompileError(f"task '{task.name}' {reason}", task.location)
        task.complete_entry()
        if process.ending:
            task.end(process.ending)

    def _start_once(self, path: Path, process: _Process) -> None:
        builder, task = self._parent.builder, process.task
        word = concat([value for value in process.inputs.values() if value.support])
        start = process.start = self._fifo(f"{task.name}_start", process, word.width)
        start.source, start.head = End("ap_start", "start", 0), End("arguments", "scalar", start.sink.width)
        width = sum(
            node.width for node in [*[o.contents for o in process.outputs], *filter(None, [process.result])]
        )
        done = process.done = self._fifo(f"{task.name}_done", process, width)
        done.sink = End("ap_return", "done", done.source.width)
        task.complete_entry()
        builder.use(path, start.sink, "write", zero_extend(word, start.sink.width))
        # The parent's own reads and stores take effect only when their cycle completes, so it must not stall.
        if not self._running or process.ends & set(builder.ports):
            builder.advance(path).target.cycle_start = "start"
        self._running.append(process)

    def _enter(self, process: _Process, path: Path) -> None:
        builder, word = process.task.builder, const(0, 0)
        given = {name: value for name, value in process.inputs.items() if value.support}
        if process.start and process.start.head:
            builder.use(path, process.start.source, "read")
            word = builder.use(path, process.start.head, "sample").data if given else word
        path.memory |= process.inputs | _split(word, list(given))
        for link, origins in process.waits:
            word = builder.use(path, link.source, "read").data
            path.memory |= _split(word, [process.borrowed[origin].contents for origin in origins])

    def join(self, path: Path, is_at_end: bool = False) -> Node:
        """Waits for all that run. Returns the last one's result."""
        running, self._running = self._running, []
        parent, result = self._parent, const(0, 0)
        if running and not is_at_end:
            readers = {each.source for each in self._context.storage.fifos if not each.source.ports}
            self._warn_of_streams(set(running), readers, "its reader starts only after that")
        for process in running:
            process.may_be_endless &= is_at_end
            assert process.done
            if process.ending:
                self._finish(process, process.ending, process.done)
            names = [*[origin.contents for origin in process.outputs], *filter(None, [process.result])]
            values = _split(parent.builder.use(path, process.done.source, "read").data, names)
            for origin in process.outputs:
                parent.memory.store(path, origin.address, values[origin.contents])
            result = values[process.result] if process.result else result
        return result

    def _finish(self, process: _Process, path: Path, done: Fifo) -> None:
        builder = process.task.builder
        for link, origins in process.signals:
            builder.use(
                path, link.sink, "write", zero_extend(concat(process.values(origins)), link.sink.width)
            )
        results = [path.current(process.result)] if process.result else []
        word = concat([*process.values(process.outputs), *results])
        builder.use(path, done.sink, "write", zero_extend(word, done.sink.width))
        process.task.end(path)

    def _fifo(self, name: str, process: _Process, width: int) -> Fifo:
        """It never holds more than one word."""
        made = fifo(name, process.task.location, packed(Layout("integer", width, width)), 1)
        self._context.structure.fifos.append(made)
        return made

    def _warn_of_streams(self, writers: set[_Process], readers: set[End], reason: str) -> None:
        for each in self._context.storage.fifos:
            for writer in writers:
                if each.sink in writer.ends and each.source in readers:
                    text = (
                        f"stream '{each.name}' must be deep enough for all that '{writer.task.name}' writes"
                    )
                    self._context.warnings.append((each.location, f"{text}, because {reason}"))

    def conclude(self) -> None:
        """Learns which processes can run freely, and checks that those that do are alone at their ports."""
        for process in self._all:
            task = process.task
            own = [end for end in process.ends if len(end.ports) > 1]
            if task.is_endless and own:
                reason = f"task '{task.name}' runs for ever, so nothing else can use '{own[0].name}'"
                raise CompileError(reason, task.location)
            has_inputs = any(value.support for value in process.inputs.values())
            is_tied = own or has_inputs or process.waits or process.signals or process.outputs
            if process.may_be_endless and not is_tied and not any(o.words for o in process.borrowed):
                self._context.learnt.endless.add(task.key)
        for children in self._children:
            children.conclude()


def _split(word: Node, names: list[Node]) -> dict[Node, Node]:
    values, low = {}, 0
    for name in names:
        values[name] = part(word, low, name.width)
        low += name.width
    return values
