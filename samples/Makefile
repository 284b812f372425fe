# An experiment with every tool, to copy and change. Results go to out/.
# It is safe under `make -j`, and reruns only the steps whose inputs have changed.
SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DELETE_ON_ERROR:

SUPPORTS := 1.0 0.9 0.8 0.7
PATTERNS := $(SUPPORTS:%=out/patterns-%.txt)
RESULTS := $(PATTERNS) out/fields.txt out/products.csv out/itemsets.txt out/rules.txt \
	out/orders.jsonl out/companies.csv out/new-words.csv
DIAGRAMS := out/modules.html out/layouts.svg

.PHONY: all show clean
all: $(RESULTS) $(DIAGRAMS)

show: all
	@head -n 7 $(RESULTS)
	@printf '\nDiagrams to open:\n'
	@printf '  %s\n' $(abspath $(DIAGRAMS))

clean:
	rm -rf out

out:
	mkdir -p $@

# How do review pages lay out a restaurant's name and its review?
out/reviews.jsonl: $(wildcard reviews/*) | out
	orepipe dom2trees reviews --examples reviews/examples.jsonl --lca -o $@

out/patterns-%.txt: out/reviews.jsonl
	orepipe treemine $< --by-root --maximal --min-support $* --to zaki -o $@

# Which pages share which of those layouts?
out/layouts.svg: out/reviews.jsonl
	orepipe treemine $< --closed --min-count 3 --per-tree | orepipe fca-lattice -o $@

# Which fields do a shop's pages have?
out/fields.txt: $(wildcard shop/products/*) | out
	orepipe wrapper-suggest shop/products --to table -o $@

# A shop's products, from the values on a few of its pages.
out/wrapper.json: shop/products.jsonl $(wildcard shop/products/*) | out
	orepipe wrapper-learn --examples $< shop/products -o $@

out/products.csv: out/wrapper.json $(wildcard shop/products/*)
	orepipe wrapper-apply --wrapper $< shop/products -o $@

# What is ordered together?
out/itemsets.txt: orders.jsonl | out
	orepipe itemsets $< --min-size 2 --top 10 --to table -o $@

out/rules.txt: orders.jsonl | out
	orepipe rules $< --top 10 --distinct --to table -o $@

# The same from a stream, in bounded memory.
out/orders.jsonl: orders.jsonl | out
	orepipe streamcompress $< --min-support 10% --delta 0.2 -o $@

# Companies and their homes, from a few examples.
out/companies.csv: companies/news.jsonl companies/seeds.csv | out
	orepipe bootstrap-extract $< --seeds companies/seeds.csv -o $@

# Where do the words of a nature diary belong in a thesaurus?
out/new-words.csv: wildlife/diary.txt wildlife/thesaurus.csv | out
	orepipe word-features $< --lemma --min-count 2 | \
		orepipe thesaurus-extend --thesaurus wildlife/thesaurus.csv --min-score 0.7 --to csv | \
		grep -v '^[^,]*,,' > $@

# A program's modules, from its mailing list.
out/modules.html: mail/jot-dev.mbox $(shell find source -type f) | out
	orepipe mail-links --source source $< | \
		orepipe fca-lattice --min-attributes 2 --min-introduced 1 -o $@
