"""One set of names for the entity types of every tagger, corpus and user."""

from functools import lru_cache

# OntoNotes (spaCy), CoNLL, DocRED, IREX, and Sekine's extended hierarchy (GiNZA).
_SYNONYMS = {
    "PER": "person people persons pers psn",
    "ORG": """organization organisation company company_group corporation corporation_other
        organization_other international_organization show_organization political_organization_other
        government political_party cabinet military sports_organization_other sports_league
        pro_sports_organization sports_team sports_federation nonprofit_organization
        juridical_person_other school research_institute public_institution""",
    "LOC": """location place gpe fac facility city county province country gpe_other location_other
        spa region_other continental_region domestic_region geological_region_other mountain island
        river lake sea bay address address_other postal_address facility_other facility_part
        archaeological_place_other tumulus goe_other market park sports_facility museum zoo
        amusement_park theater worship_place car_stop station airport port line_other railroad road
        canal water_route tunnel bridge""",
    "DATE": "time dat tim era day_of_week timex timex_other time_top_other",
    "NUM": """number cardinal ordinal quantity money mon percent % numex_other ordinal_number age
        rank point multiplication frequency stock_index latitude_longtitude measurement_other
        physical_extent space volume weight speed intensity temperature calorie seismic_intensity
        seismic_magnitude countx_other n_person n_organization n_location_other n_country
        n_facility n_product n_event n_natural_object_other n_animal n_flora periodx_other
        period_time period_day period_week period_month period_year school_age""",
    "MISC": """miscellaneous norp nationality ethnic_group_other language language_other
        national_language product product_other event event_other occasion_other work_of_art
        art artifact art_other law award book broadcast_program conference game magazine movie music
        name_other newspaper printing_other religion religious_festival show treaty war""",
}
_CANONICAL = {name: type for type, names in _SYNONYMS.items() for name in names.split()}

TYPES = tuple(_SYNONYMS)


@lru_cache(maxsize=1024)
def entity_type(name: str) -> str:
    """A type that we do not know is kept, in capitals.

    >>> [entity_type(name) for name in ("Date", "GPE", "PERSON", "Political_Party", "Gene")]
    ['DATE', 'LOC', 'PER', 'ORG', 'GENE']
    """
    return _CANONICAL.get(name.strip().lower(), name.strip().upper())
