"""What the English sentence splitter knows about full stops. Letter case counts."""

# A name follows these, so they never end a sentence.
TITLES = frozenset(
    """Mr Mrs Ms Mx Messrs Mme Mlle Dr Drs Prof Rev Fr Hon Rt Pres Gov Sen Sens Rep Reps Amb Atty
    Gen Lt Col Maj Capt Cpl Sgt Pvt Adm Cmdr Brig Supt Insp Det St Ste Mt Ft vs v cf viz
    MR MRS DR ST""".split()
)

# These may end a sentence, with one full stop for both.
ABBREVIATIONS = frozenset(
    """Inc Corp Co Cos Ltd Bros Pty Bhd Cie Mfg Intl Assn Dept Univ Inst Jr Sr Esq INC CORP CO LTD
    Ave Blvd Rd Hwy Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Tue Tues Thu Thurs Fri
    Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont
    Neb Nev Okla Ore Pa Tenn Tex Va Vt Wash Wis Wisc Wyo Ont Que etc al approx est incl dept
    lb lbs oz ft sq equiv resp suppl tbsps thous trans transl""".split()
)

# The dictionary takes these for words. With a full stop and a small letter next, they seldom are.
SHORTENED = frozenset("admin chaps const environ mill sect tbsp tsps vols".split())

# These end a name, so a capital on the next line starts a sentence.
LEGAL_FORMS = frozenset("Inc Corp Co Ltd INC CORP CO LTD".split())

# These are abbreviations only before a number.
BEFORE_NUMBERS = frozenset(
    "No Nos no Vol vol Fig Figs fig Eq eq Ch ch Sec Art Op op p pp c ca b d r".split()
)

# With a capital, these start a sentence even after an abbreviation.
OPENERS = frozenset(
    """The A An This That These Those It Its He His She Her They Their We Our You Your I There
    But And However In On At As For From By With After Before During Under Since When While If
    Although Though Because Some Many Most All Both Each No Other Such What Who Why How Then
    Meanwhile Last Earlier Later Today Yesterday According Mr Mrs Ms Dr""".split()
)
