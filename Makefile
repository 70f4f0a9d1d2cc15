# Needs only Python 3.11+. Pass options in ARGS: make run ARGS="--port 8080"
PYTHON ?= python3
UV := $(shell uv --version >/dev/null 2>&1 && command -v uv || echo .tools/bin/uv)
# One version of each library for every Python and system, with no registry's address.
COMPILE = $(UV) pip compile --quiet --group product --universal --python-version 3.11 \
	--fork-strategy fewest --no-annotate --custom-compile-command "make pins"

.PHONY: run demo test test-quick check pins

run: | $(UV)
	@exec $(UV) run --no-dev fplchat up $(ARGS)

demo: | $(UV)
	@exec $(UV) run --no-dev fplchat up --demo $(ARGS)

test: | $(UV)
	$(UV) run pytest -n 2 --dist loadfile $(ARGS)

test-quick: | $(UV)
	$(UV) run pytest -n 2 --dist loadfile -m "not slow" $(ARGS)

check: | $(UV)
	$(UV) run ruff check .
	$(UV) run ruff format --check .
	$(UV) run mypy
	$(UV) run lint-imports
	$(UV) run fplchat makemigrations --check --dry-run
	@pins=$$(mktemp) && trap 'rm $$pins' EXIT && cp requirements.txt $$pins \
		&& $(COMPILE) --output-file $$pins && diff requirements.txt $$pins \
		|| { echo "requirements.txt is out of date. Run: make pins"; exit 1; }

pins: | $(UV)
	$(COMPILE) --output-file requirements.txt $(ARGS)

.tools/bin/uv:
	$(PYTHON) .ci/get_uv.py .tools
