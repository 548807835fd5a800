PYTHON ?= python3
VENV ?= .venv
DB ?= home
SAY ?= take my cup
BIN := $(VENV)/bin

.PHONY: demo watch test test-ros lint figures benchmark-ros

demo: $(VENV)/has-core
	@$(BIN)/whose demo

# make watch VIDEO=breakfast.mp4 PERSON=ann [PLACE=kitchen] [SAY="take my cup"]
watch:
	@test -n "$$VIDEO" -a -n "$$PERSON" || { echo "Usage: make watch VIDEO=breakfast.mp4 PERSON=ann"; exit 2; }
	@$(MAKE) --silent $(VENV)/has-vision
	$(BIN)/whose --db "$(DB)" watch "$$VIDEO" --person "$$PERSON" --place "$$PLACE"
	$(BIN)/whose --db "$(DB)" ask "$(SAY)" --as "$$PERSON"

test: $(VENV)/has-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-ros: $(VENV)/ros/has-ros
	tests/ros/isolated $(VENV)/ros/bin/python -m pytest tests/ros

benchmark-ros: $(VENV)/ros/has-ros
	@tests/ros/isolated $(VENV)/ros/bin/python benchmarks/ros.py

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# make figures [ONLY="speed planning"]
figures: $(VENV)/has-peers
	$(BIN)/python benchmarks/figures.py $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/ros/has-ros: tests/ros/build tests/ros/requirements.txt | $(VENV)/has-dev
	tests/ros/build $(BIN)/python $(VENV)/ros
	@touch $@

# wisardpkg does not declare what its build needs.
$(VENV)/has-peers: | $(VENV)/has-dev
	$(BIN)/pip install --quiet --constraint constraints.txt artlib==0.1.12 pybind11 setuptools wheel
	$(BIN)/pip install --quiet --no-build-isolation wisardpkg==1.6.3
	@touch $@

$(VENV)/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@
