"""A linear programme whose constraints are the least differences between two unknowns."""


class Differences:
    """Each unknown has a price. Such a programme has whole solutions."""

    def __init__(self) -> None:
        self.prices: list[int] = []
        self._bounds: list[tuple[int, int | None]] = []
        self._gaps: dict[tuple[int, int], int] = {}

    def unknown(self, least: int, most: int | None = None) -> int:
        self.prices.append(1)
        self._bounds.append((least, most))
        return len(self.prices) - 1

    def require(self, earlier: int, later: int, gap: int = 0) -> None:
        if earlier != later:
            self._gaps[earlier, later] = max(gap, self._gaps.get((earlier, later), 0))

    def cheapest(self) -> list[int]:
        # SciPy takes half a second to load, and most designs need none of it.
        from scipy.optimize import linprog
        from scipy.sparse import coo_array

        rows = [row for row in range(len(self._gaps)) for _ in range(2)]
        columns = [each for pair in self._gaps for each in pair]
        matrix = coo_array(([1, -1] * len(self._gaps), (rows, columns)), (len(self._gaps), len(self.prices)))
        gaps = [-gap for gap in self._gaps.values()]
        found = linprog(self.prices, matrix, gaps, bounds=self._bounds, method="highs-ds")
        return [round(value) for value in found.x]
