"""The closed classes of words. In a list, `_` joins the words of one entry."""

from whose.ontology.concepts import COLOURS


def _listed(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


def _classed(**classes: str) -> dict[str, str]:
    return {word: name for name, words in classes.items() for word in _listed(words)}


VERBS = _classed(
    take="take grab get pick pick_up grasp catch collect retrieve gather gather_up lift lift_up hold remove seize",
    bring="bring fetch",
    give="give hand pass deliver",
    carry="carry move transfer transport return shift relocate",
    put="put place set lay drop leave store stow stash throw toss discard hang stand insert load "
    "position deposit stick pop throw_out drop_off",
    go="go walk drive head run come proceed navigate travel roll hurry enter reach approach visit stop_by",
    find="find locate seek search look look_for search_for hunt_for hunt_down track_down look_around_for "
    "have_a_look_for take_a_look_for",
    follow="follow accompany chase go_after come_after go_with come_with come_along_with walk_with walk_behind "
    "go_behind_me stay_behind stay_with keep_up_with run_after",
)
OTHER_VERBS = _listed("turn switch open close shut wash clean check fill empty plug tidy read wait sit stay water")
"""Things that the robot is asked for and cannot do."""
ONLY_VERBS = _listed("take grab get bring fetch give carry move put go come find locate look search follow pick")
"""The other verbs are nouns as well: a tea set, a bus pass."""
BASE_FORMS = {
    "brought": "bring",
    "fetched": "fetch",
    "got": "get",
    "took": "take",
    "found": "find",
    "gave": "give",
    **{f"{verb}ing": verb for verb in _listed("bring fetch pick find look go carry pass hand follow")},
    **{f"{verb[:-1]}ing": verb for verb in _listed("take give move place come")},
    **{f"{verb}{verb[-1]}ing": verb for verb in _listed("get put grab")},
}

PREPOSITIONS = _classed(
    to="to into onto on_to in_to towards toward",
    source="from out_of off off_of",
    at="on in at inside inside_of within upon atop on_top_of in_top_of",
    near="near near_to nearest nearest_to next_to close_to closest_to beside besides by behind "
    "under underneath beneath "
    "below above over between in_between in_front_of opposite opposite_to against around across_from adjacent_to "
    "left_of right_of outside outside_of along alongside furthest_from farthest_from furthest_to farthest_to",
    via="through via across past",
    having="with containing",
    purpose="for",
)
PARTICLES = _listed("up down back away out over around upright straight right all_the_way")
DIRECTIONS = _listed("forward forwards backward backwards ahead left right back around away straight closer")
ADVERBS_OF_PLACE = _listed("here there upstairs downstairs outside home")
PARTS = _listed(
    "top bottom back front side end edge middle centre center corner left right head foot rear inside interior surface "
    "part base rim"
)
MEASURES = _listed("pair set piece bunch couple")
ROOMS = _listed(
    "kitchen hall hallway study studio office garden garage lounge corridor cellar attic basement toilet "
    "bedroom bathroom playroom living_room sitting_room dining_room utility_room laundry_room guest_room"
)
SAME_ROOMS = [
    _listed(words)
    for words in (
        "living_room lounge sitting_room front_room",
        "hall hallway corridor",
        "study office",
        "bathroom toilet loo restroom",
        "cellar basement",
    )
]
"""In most homes. So the robot asks."""

LOOKS = COLOURS | _listed(
    "dark light bright pale striped stripy spotted spotty flowery plain big bigger biggest large larger largest small "
    "smaller smallest little tiny tall taller short shorter long longer wide narrow thick thin "
    "round square rectangular "
    "heavy wooden metal plastic leather woolly ceramic steel new old favourite favorite best good spare "
    "stripey dotted checked chequered checkered tartan floral patterned colourful colorful shiny sparkly glittery "
    "glossy transparent see-through fluffy furry fuzzy cuddly knitted chipped cracked scratched fancy"
)
"""Qualities that last, so that they are worth remembering of an item."""
QUALITIES = LOOKS | _listed(
    "empty full clean dirty wet dry hot cold warm fresh used broken open closed other same own left right upper lower "
    "leftmost rightmost nearest closest far first second third last main very"
)


def is_lasting(word: str) -> bool:
    """Whether it is worth remembering of an item. A word that no list has is taken to be."""
    return word in LOOKS or not (word in QUALITIES or " " in word or word in ("only", "right", "wrong", "whole"))


KIN = {
    **dict.fromkeys(_listed("mother mum mom mummy mommy mama mam"), "mother"),
    **dict.fromkeys(_listed("father dad daddy papa"), "father"),
    **dict.fromkeys(_listed("grandmother grandma granny gran nana nan"), "grandmother"),
    **dict.fromkeys(_listed("grandfather grandpa grandad granddad"), "grandfather"),
    **dict.fromkeys(_listed("aunt auntie aunty"), "aunt"),
    **{
        word: word
        for word in _listed(
            "sister brother wife husband partner son daughter uncle cousin niece nephew grandson granddaughter "
            "girlfriend boyfriend friend flatmate roommate"
        )
    },
}
NUMBERS = {word: number for number, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}  # noqa: SIM905
EVERYBODY = _listed("everyone everybody anyone anybody")
ANYBODY_AT_ALL = _listed("anyone anybody someone somebody person people persons human humans")
ANYBODY = ANYBODY_AT_ALL | _listed(
    "man men woman women lady ladies guy guys boy boys girl girls child children kid kids"
)
"""In a picture. The robot knows nobody's age or gender."""

USED = _listed("used had wore held carried took left put using wearing holding carrying reading read drinking drank")
PERIODS = _listed(
    "this_morning this_afternoon this_evening tonight today yesterday yesterday_morning yesterday_afternoon "
    "yesterday_evening last_night just_now a_moment_ago a_minute_ago earlier earlier_today last last_time before"
)

DETERMINERS = _listed("the a an my your his her our their this that these those some any all both every each another")
PRONOUNS = _listed("i me you he she it we us they them him mine yours hers ours theirs myself everything")
NEGATIONS = _listed("not no never nobody nothing none neither nor without cannot")
CONDITIONS = _listed(
    "if when whenever unless until till while once before after later tomorrow tonight soon whether kidding joking"
)
NEVER_IN_A_NOUN = (
    DETERMINERS
    | PRONOUNS
    | NEGATIONS
    | CONDITIONS
    | _listed(
        ", . ? 's and or but then so because since as than of except instead also too again now here there where "
        "which who whose what why how is are was were am be been do does did has have had belong belongs belonging "
        "owns gave "
        "could would should must shall might up down away out thanks thank yesterday today already anymore maybe "
        "gone everywhere wherever anywhere somewhere else only always sometimes usually"
    )
    | {word for word in PREPOSITIONS if " " not in word} - {"nearest"}
)

TIMES = _listed(
    "minute minutes second seconds hour hours day days week weekend morning afternoon evening "
    "night noon midday midnight "
    "breakfast lunch lunchtime dinner dinnertime supper bedtime o'clock am pm monday tuesday wednesday thursday friday "
    "saturday sunday while moment bit time case future"
)
"""After a preposition, these put a command off."""
PURPOSES = _listed("eat drink read wear write use watch see wash clean warm heat charge cook sit listen check")
NOT_THINGS = _listed(
    "photo photograph picture selfie look break rest seat nap shower bath walk hike breath moment minute second guess "
    "note message hand hug kiss chance call ring turn step bow shot life grip lift ride"
)
"""With `a`, these make an idiom of the verb: take a photo, give me a hand."""
IDIOMS = _listed(
    "take_care take_it_easy take_your_time take_off take_over take_turns take_part take_charge take_notes take_place "
    "take_a_picture get_up get_off get_lost get_ready get_dressed get_well get_going get_started get_rid "
    "get_some_rest get_some_sleep get_over give_up give_in give_it_a give_way go_on go_to_sleep go_to_hell go_ahead "
    "come_on hold_on hang_on hang_up stand_by stand_up stand_still leave_me leave_it_alone drop_it "
    "look_at look_out look_after set_up catch_up pass_out take_my_word take_my_advice take_my_temperature"
)
FIXTURES = _listed("blinds blind shutters curtains shades volume heating lid temperature music lights light sound")
"""To put these down or bring them up is not to move them."""
NOT_MANNER = _listed(
    "hardly rarely scarcely barely usually normally generally typically occasionally previously recently eventually "
    "possibly weekly nightly hourly monthly accidentally mistakenly wrongly"
)
"""Adverbs that change whether or when a thing is to be done."""
