# Every target makes the environment in .venv first, if it is missing or out of date.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
# The models are small, so several one-thread workers beat one worker with many threads.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --maxprocesses 4

# A half-made environment, as when Python lacks its venv package, must not pass for a whole one.
.DELETE_ON_ERROR:
.PHONY: help book test lab notebooks solutions address lint test-install test-real-data test-colab
.PHONY: test-gpu

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "make %-15s %s\n", $$1, $$2}' Makefile

# The site is built aside, so that a failure leaves the last one. jupyter-book's own closing
# message would name that other place; its warnings and errors still show.
book: $(READY) ## Render the site from the notebooks' stored outputs
	$(BIN)/python -m tools.notebooks check
	rm -rf _build/next
	$(BIN)/jupyter-book build . --path-output _build/next \
		--quiet --warningiserror --keep-going --nitpick > /dev/null
	rm -rf _build/html
	mv _build/next/_build/html _build/html
	@echo "Open _build/html/index.html"

test: book ## Run the unit tests, every notebook and solution (offline), and the site's checks
	$(PYTEST) --dist loadfile
	SENTLAB_PROFILE=offline SENTLAB_DATA="$(CURDIR)/_build/no-data" \
		$(PYTEST) --dist loadfile --nbval-lax --nbval-current-env -p tools.nbval_solutions notebooks
	$(PYTEST) -m site

lab: $(READY) ## Open your own copies of the notebooks, in my-work, in JupyterLab
	. $(BIN)/activate && python -m tools.lab

notebooks: $(READY) ## Run the notebooks on real data and store their outputs (one: ONLY=05)
	$(BIN)/python -m tools.model_cells
	$(BIN)/python -m tools.notebooks run $(ONLY)
	$(BIN)/python -m tools.generated

solutions: $(READY) ## Write the instructor's edition into _build/solutions
	rm -rf _build/solutions
	$(BIN)/python -m tools.notebooks solutions

address: $(READY) ## Point the notebooks' Colab cells and links at URL=https://github.com/OWNER/NAME
	$(BIN)/python -m tools.address $${BRANCH:+"--branch=$$BRANCH"} "$$URL"

lint: $(READY) ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-install: $(READY) ## Install the package outside the checkout and use it there
	$(PYTEST) -m install

test-real-data: $(READY) ## Run the tests that need the real data sets
	$(PYTEST) --dist loadfile -m real_data

test-colab: $(READY) ## Run the notebooks at Colab's versions, in _build/colab (one: ONLY=05)
	$(BIN)/python -m tools.colab_trial --python "$${COLAB_PYTHON:-python3.13}" $(ONLY)

test-gpu: $(READY) ## Run the CUDA tests, the chapters (offline) and the benchmark on a GPU
	$(BIN)/python -m tools.gpu_trial $(ONLY)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 11) <= sys.version_info < (3, 14) else \
		"The book needs Python 3.11 to 3.13; name one, as in: make book PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

$(READY): requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --requirement requirements.txt --editable .
	touch $@
