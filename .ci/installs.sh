# Installs Openphase as its users do, and plays each copy from an unrelated folder.

prove() { uv run python -m tests.install_check "$1/openphase" "${@:2}"; }

# A Python that the machine has, else conda-forge's, else one that uv downloads.
find_python() {
  local candidate
  for candidate in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}"/versions/"$1".*/bin/python; do
    "$candidate" -c 'import sys; print(sys.executable)' 2>/dev/null && return
  done
  if command -v micromamba >/dev/null; then
    local prefix
    prefix=$(mktemp -d -p "$scratch")/python
    micromamba create -q -y -p "$prefix" -c conda-forge "python=$1" >&2
    echo "$prefix/bin/python"
  else
    echo "$1"
  fi
}

# Fails if the lock would make a platform compile a library. http-ece has no wheel, but is plain Python.
locked_wheels_exist() {
  local platform
  for platform in {x86_64,aarch64}-{apple-darwin,pc-windows-msvc,manylinux_2_28}; do
    MACOSX_DEPLOYMENT_TARGET=15.0 UV_PROJECT_ENVIRONMENT="$scratch/unused" uv sync --quiet --locked --no-dev \
      --dry-run --python-platform "$platform" --no-build --no-install-project --no-install-package http-ece
  done
}

installs() {
  locked_wheels_exist

  git clone --quiet . "$scratch/clone"
  uv run python -m tests.readme_check "$scratch/clone"
  prove "$scratch/clone/.venv/bin"

  UV_TOOL_DIR="$scratch/tools" UV_TOOL_BIN_DIR="$scratch/tool" \
    uv tool install --quiet --python "$(find_python 3.12)" "git+file://$PWD"
  prove "$scratch/tool"

  uv venv --quiet --seed --python "$(find_python 3.13)" "$scratch/pip"
  "$scratch/pip/bin/pip" install --quiet "git+file://$PWD"
  prove "$scratch/pip/bin"

  uv venv --quiet --python "$(find_python 3.14)" "$scratch/wheel"
  uv pip install --quiet --python "$scratch/wheel" "$scratch"/dist/*.whl
  prove "$scratch/wheel/bin"
}
