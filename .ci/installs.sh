# Installs Openphase as operators do, and plays each copy from an unrelated folder.

prove() { uv run python -m tests.install_check "$1/openphase"; }

# A Python that the machine has, else conda-forge's, else one that uv downloads.
find_python() {
  local candidate
  for candidate in "python$1" "${PYENV_ROOT:-$HOME/.pyenv}"/versions/"$1".*/bin/python; do
    "$candidate" -c 'import sys; print(sys.executable)' 2>/dev/null && return
  done
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$scratch/python$1" -c conda-forge "python=$1" >&2
    echo "$scratch/python$1/bin/python"
  else
    echo "$1"
  fi
}

uv build --quiet --wheel --out-dir "$scratch/dist"
for version in 3.11 3.12 3.13; do
  uv venv --quiet --python "$(find_python "$version")" "$scratch/wheel$version"
  uv pip install --quiet --python "$scratch/wheel$version" "$scratch"/dist/*.whl
  prove "$scratch/wheel$version/bin"
done

UV_TOOL_DIR="$scratch/tools" UV_TOOL_BIN_DIR="$scratch/tool" uv tool install --quiet "git+file://$PWD"
prove "$scratch/tool"

python3 -m venv "$scratch/pip"
"$scratch/pip/bin/pip" install --quiet "git+file://$PWD"
prove "$scratch/pip/bin"
