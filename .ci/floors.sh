# Plays the site on the floors in pyproject.toml, then upgrades it as docs/hosting.md says.
# Needs the wheel, the services, and installs.sh.

new_database() { uv run python -c 'from tests.server import new_postgres; print(new_postgres())'; }
django_in() { "$1/bin/python" -m django --version; }

floors() {
  local version lowest before recipe
  for version in 3.11 3.13; do
    lowest="$scratch/lowest$version"
    uv venv --quiet --seed --python "$(find_python "$version")" "$lowest"
    # Naming pyproject.toml makes its requirements direct ones; through the wheel alone they are not.
    uv pip install --quiet --python "$lowest" --resolution lowest-direct \
      --requirements pyproject.toml --all-extras "$scratch"/dist/*.whl
  done
  prove "$scratch/lowest3.11/bin"
  prove "$scratch/lowest3.13/bin" "DATABASE_URL=$(new_database)" "REDIS_URL=${TEST_REDIS_URL%/*}/1"

  lowest="$scratch/lowest3.11"
  before=$(django_in "$lowest")
  recipe=$(grep -oP '`pip install \K--upgrade[^`]*' docs/hosting.md)
  # shellcheck disable=SC2086
  "$lowest/bin/pip" install --quiet $recipe
  if [ "$(django_in "$lowest")" = "$before" ]; then
    echo "The upgrade recipe left Django at $before." >&2
    return 1
  fi
  echo "The upgrade recipe took Django from $before to $(django_in "$lowest")."
  prove "$lowest/bin"
}
