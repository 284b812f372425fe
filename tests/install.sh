#!/usr/bin/env bash
# Installs the project into a fresh environment outside the checkout, and runs it there.
# Usage: [EXTRAS="ja tables"] tests/install.sh wheel|sdist|git...
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

use_extra() {
    case $1 in
    cluster) python -c "import orepipe.miners.parallel.cluster, distributed" ;;
    ja) echo '{"id":"a","text":"猫が魚を食べる。"}' | orepipe word-features --min-count 1 | grep 猫 ;;
    models) python -c "import orepipe.miners.text.models, sentence_transformers" ;;
    spacy) python -c "import orepipe.miners.text.spacy_models, spacy" ;;
    tables) orepipe rules orders.jsonl -o out/rules.parquet ;;
    esac
}

for way in "$@"; do
    case $way in
    # The wheel reuses the kernels that `make install` compiled; the other two compile afresh.
    wheel | sdist)
        (cd "$root" && .venv/bin/python -m build --no-isolation "--$way" --outdir "$scratch/$way" >/dev/null)
        package=$(echo "$scratch/$way"/*)
        ;;
    git) package="git+file://$root" ;;
    esac
    home="$scratch/with-$way"
    "${PYTHON:-python3}" -m venv "$home"
    "$home/bin/pip" install --quiet --no-compile "$package"
    cp -r "$root/samples" "$home"
    (
        cd "$home/samples"
        export PATH="$home/bin:$PATH"
        make --silent clean
        make --silent -j 2
        grep -q '^td strong @name' out/patterns-0.8.txt
        # Without the extra, the message names the command that installs it.
        (orepipe dom2trees --cluster 127.0.0.1:1 reviews 2>&1 || true) | grep -qF "'.[cluster]'"
    )
    for extra in ${EXTRAS:-}; do
        "$home/bin/pip" install --quiet --no-compile "orepipe[$extra]" # adds to what is installed
        (cd "$home/samples" && PATH="$home/bin:$PATH" use_extra "$extra" >/dev/null)
    done
    echo "$way: installs and runs"
done
