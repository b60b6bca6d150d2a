PYTHON ?= python3
BIN := .venv/bin
QUICK_SET ?= acorn ascon128a jambu_simon ketje_jr
SNAPSHOT := results_db/reference.jsonl
FROM ?= $(SNAPSHOT)
LINE_RATE_SWEEPS := $(basename $(notdir $(wildcard benchmarks/study/sweeps/line-rate-*.toml)))
SWEEPS ?= blind pairs asic public-key finalists architectures artix7 line-rate $(LINE_RATE_SWEEPS)

.PHONY: setup bench study test test-lowest lint

setup: .venv/ready-to-develop

.venv/ready: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	$(BIN)/python -m compileall -q api_wrappers cipherbench ciphers dashboard flows hls_compiler results_db
	$(BIN)/cipherbench setup
	touch $@

.venv/ready-to-develop: .venv/ready
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

bench: .venv/ready
	$(BIN)/cipherbench run $(QUICK_SET) --seeds 3 > /dev/null
	$(BIN)/cipherbench rank
	$(BIN)/cipherbench correlate

# Starts from the shipped runs, so that only those of changed sources are made again.
# A sweep exits with 1 if a run failed. Shipping judges those, as "does not fit" can be a result.
study: setup
	$(if $(FROM),$(BIN)/cipherbench merge $(FROM) --db study.sqlite)
	for name in $(SWEEPS); do \
	  $(BIN)/cipherbench sweep benchmarks/study/sweeps/$$name.toml --db study.sqlite --retry-failed > /dev/null \
	    || [ $$? = 1 ] || exit; \
	done
	$(BIN)/python -m benchmarks.study.ship study.sqlite
	.ci/test-tools
	$(BIN)/python -m benchmarks.study.write_up

test: setup
	.ci/test-tools
	$(BIN)/pytest --numprocesses auto --dist worksteal $(PYTEST_ARGS)

test-lowest: setup
	.ci/test-tools
	.ci/lowest

lint: setup
	.ci/lint
