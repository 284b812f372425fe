"""English words that say what kind of name they stand in or beside. All are in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEGAL_FORMS = _words(
    """inc incorporated corp corporation co cos company ltd limited llc llp lp l.p plc p.l.c gmbh ag
    a.g kg sa s.a s.a.s spa s.p.a srl nv n.v bv b.v ab as a.s asa oy oyj pty pte bhd sdn k.k cie"""
)

# A head is the last word of a name, or the one before "of".
ORGANISATION_HEADS = _words(
    """academy administration aerospace agency air aircraft airline airlines airways alliance army
    assembly associates association assurance athletic authority automotive bancorp band bank
    bankers battalion board brands brewery brewing brigade broadcasting bros brothers bureau cabinet
    capital chamber channel chemical chemicals choir church clinic club coalition college command
    commission committee communications community commerce companies computer computers
    confederation congress conservatory consortium consulting cooperative corps council court daily
    department dept directorate division electric electronics embassy energy engineering ensemble
    enterprises entertainment equipment exchange faculty fc federation films finance financial fleet
    foods force forces forum foundation front fund gas gazette government group guard guild
    healthcare herald holding holdings hospital hotels industries institute institution instruments
    insurance international investment investments investors journal laboratories laboratory labs
    league legion legislature lines machines magazine management manufacturing marines markets media
    metals mines mining ministry motor motors movement mutual navy network networks news observatory
    office oil opera orchestra organisation organization parliament partners partnership party
    petroleum pharmaceutical pharmaceuticals philharmonic pictures police polytechnic post power
    press productions products properties publishers publishing quartet radio railroad railway
    railways realty records regiment research reserve resources rovers savings school sciences
    secretariat securities seminary senate service services society software solutions sons squadron
    steel stores studio studios syndicate system systems team technologies technology telecom
    telegraph telephone television times transport tribunal tribune trust tv union united
    universidad universite university utilities ventures wanderers works"""
)
# Lines of business that stand before a head, as in "Savings and Loan Association".
TRADES = _words(
    """banking building casualty coal construction credit development land life light loan mortgage
    paper refining shipping supply telecommunications tool trade trading water"""
)
PLACE_HEADS = _words(
    """abbey airport archipelago area arena atoll ave avenue base basin bay beach blvd borough
    boulevard bridge building canal canyon castle cathedral cemetery center centre chapel city coast
    colony county creek dam delta desert district drive duchy emirate empire falls forest gallery
    garden gardens glacier gulf hall harbor harbour heights highlands highway hill hills hotel house
    island islands isle isles kingdom lake lakes lane library mall monastery mosque mountain
    mountains municipality museum oblast ocean palace parish park peak peninsula plain plains
    plateau plaza point port prefecture province range region republic reservoir ridge river road
    route sea shire springs square stadium state station strait straits street temple territories
    territory theater theatre tower town township trail tunnel valley village voivodeship"""
)
OTHER_HEADS = _words(
    """accord act age agreement album amendment award awards battle bill bowl championship
    championships chart code conference constitution convention crisis cup day declaration dynasty
    edition festival games index law medal olympics order plan prix prize program programme project
    protocol rebellion report revolution series show siege song story summit tour tournament treaty
    trophy war wars"""
)
TAKE_COMPLEMENTS = _words(
    """academy agency assembly association bank board bureau center centre chamber church college
    commission committee confederation congress convention council court department faculty
    federation foundation front fund hall institute institution journal league ministry movement
    museum office order organisation organization party republic school society union university
    war"""
)
SOLE_BODIES = _words("army cabinet congress house navy parliament senate")
ALSO_SURNAMES = _words("bay church day hall hill house lake lane law park post power street temple")
PLACE_PREFIXES = _words(
    """cape county fort ft isla lac lake las los monte mount mt port puerto rio river san santa
    santo sao st saint ste"""
)
DIRECTIONS = _words(
    """north south east west northern southern eastern western central upper lower greater northeast
    northwest southeast southwest northeastern northwestern southeastern southwestern"""
)
PLACE_ENDINGS = tuple(
    "ville burg burgh borough bury shire stan polis abad pur grad stadt dorf sk land mouth".split()
)

TITLES = _words(
    """mr mrs ms mx miss messrs dr prof professor sir dame lord lady rev reverend father rabbi imam
    sheikh bishop archbishop cardinal pope king queen prince princess duke duchess earl count
    countess baron emperor empress tsar sultan president premier chancellor minister secretary
    governor gov senator sen rep representative congressman congresswoman mayor ambassador judge
    commissioner speaker leader chairman chairwoman chair director manager executive officer ceo cfo
    coo cto founder treasurer spokesman spokeswoman spokesperson analyst economist editor coach
    attorney gen admiral adm colonel col maj captain capt lieutenant lt sergeant sgt commander
    inspector detective sheriff"""
)
# These lead up to a title, as in "Deputy Prime Minister".
TITLE_MODIFIERS = _words(
    """vice deputy prime chief senior assistant associate acting former managing general foreign
    operating financial finance marketing technology brigadier major rear crown grand"""
)
# In small letters, these come before a person's name.
ROLES = TITLES | _words(
    """actor actress architect artist author brother composer daughter drummer guitarist historian
    husband journalist mother musician novelist painter poet politician producer scientist singer
    sister son songwriter vocalist wife writer"""
)
PERSON_SUFFIXES = _words("jr sr ii iii iv")
PARTICLES = _words("al bin da das de del della den der des di do dos du el ibn la le ten van von y")
# In small letters beside a name, these say what it is: "the town of X", "X is a rock band".
KINDS = {
    **dict.fromkeys(ROLES | _words("businessman footballer lawyer player"), "PER"),
    **dict.fromkeys(
        _words(
            """agency airline band bank brand business chain charity club college company
            conglomerate corporation firm group label maker manufacturer newspaper organisation
            organization party provider publisher retailer school startup subsidiary team
            university"""
        ),
        "ORG",
    ),
    **dict.fromkeys(
        _words(
            """area borough capital city coast commune country county district east hamlet island
            lake mountain municipality neighborhood neighbourhood north parish port province region
            river settlement south state suburb town township tributary village west"""
        ),
        "LOC",
    ),
    **dict.fromkeys(
        _words(
            """album book episode film game genus language movie novel opera play program series
            ship show single song species"""
        ),
        "MISC",
    ),
}
PLACE_PREPOSITIONS = _words("in near outside throughout across")

# Adjectives of nations, faiths and parties, and abbreviations that name nobody.
ADJECTIVES = _words(
    """afghan african albanian algerian american anglican arab arabic argentine argentinian armenian
    asian australian austrian bangladeshi basque bavarian belarusian belgian bengali bolivian
    bosnian brazilian british buddhist bulgarian burmese byzantine cambodian canadian catalan
    catholic celtic chilean chinese christian colombian communist conservative croatian cuban
    cypriot czech danish democrat democratic dutch ecuadorian egyptian english estonian ethiopian
    european filipino finnish flemish french georgian german ghanaian greek haitian hawaiian hebrew
    hindi hindu hispanic honduran hungarian icelandic indian indonesian iranian iraqi irish islamic
    israeli italian jamaican japanese jew jewish jordanian kenyan korean kurdish kuwaiti latin
    latvian lebanese liberal libyan lithuanian malay malaysian mexican mongolian moroccan muslim
    nazi nepalese nicaraguan nigerian nordic norwegian ottoman pakistani palestinian panamanian
    persian peruvian philippine polish portuguese protestant prussian republican roman romanian
    russian salvadoran saudi scandinavian scottish serb serbian sikh singaporean slovak slovenian
    socialist somali soviet spanish sudanese swedish swiss syrian taiwanese tamil thai tibetan
    tunisian turkish ugandan ukrainian urdu uruguayan venezuelan vietnamese welsh yugoslav"""
)
NOT_NAMES = _words(
    """tv cd dvd ep lp dj mp pc ok am pm a.m p.m gmt utc est edt ad bc bce ce gdp gnp ipo phd ph.d
    mba ba b.a m.a bsc msc m.d faq pdf html url internet web no vol"""
)

MONTHS = _words(
    """january february march april may june july august september october november december jan.
    feb. mar. apr. jun. jul. aug. sep. sept. oct. nov. dec. feb apr aug sep sept oct nov dec"""
)
WEEKDAYS = _words("monday tuesday wednesday thursday friday saturday sunday")
NUMBER_WORDS = _words(
    """two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"""
)
MAGNITUDES = _words("dozen hundred thousand million billion trillion mn mln bn lakh crore")
UNITS = _words(
    """% percent pct dollar dollars cent cents euro euros pound pounds pence yen yuan franc francs
    rupees pesos roubles km kilometres kilometers m metres meters cm mm mile miles mi feet ft inches
    acres hectares kg kilograms tons tonnes litres liters gallons barrels mph"""
)
