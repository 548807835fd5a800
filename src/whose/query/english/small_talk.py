"""Whole sentences that are about no thing in particular: greetings, thanks, and what the robot can do and knows."""

from whose.query.english.meaning import Topic
from whose.query.english.tokens import Cursor

_LEAD_IN = "[oh|ok|okay|well|so|and|sorry|hi|hey|hello] [robot] [,|.] [can_you|could_you] [tell_me|show_me]"
_THINGS = "things|items|objects|stuff"
_KNOWN = "do_you_know|you_know|have_you_seen|have_you_learned|have_you_learnt [about|of] [so_far]"
_IN_THE_HOME = "here|in_this_house|in_the_house|in_this_home|in_the_family"
_FORMS: dict[Topic, tuple[str, ...]] = {
    "hello": (
        "hi|hey|hello|hiya|howdy|morning|good_morning|good_afternoon|good_evening [there|again]",
        "i|we am|are home|back",
        "nice to meet you",
    ),
    "goodbye": (
        "bye|bye_bye|goodbye|good_bye|good_night|goodnight|night_night|see_you|see_you_later|see_you_soon",
        "[thanks|thank_you] [,] that_is|that_will_be all [for_now]",
    ),
    "thanks": (
        "[great|perfect|lovely|brilliant] [,] thanks|thank_you|many_thanks|thx|cheers|ta [so_much|very_much|a_lot]",
    ),
    "praise": (
        "well_done|good_job|great_job|nice_work|good_work|good_robot|i_love_you",
        "[that_is|you_are] [very] good|great|perfect|lovely|brilliant|nice|cool|awesome|excellent|a_good_robot",
    ),
    "all right": (
        "ok|okay|alright|all_right|fine|i_see|got_it|that_is_fine|that_is_ok|that_is_okay",
        "no rush|hurry|problem|worries",
        "take_your_time",
    ),
    "how are you": ("how are you [doing] [today]", "how is it going", "are you ok|okay|there|awake"),
    "abilities": (
        "what [kind_of|sort_of] [else|things] can_you|you_can|are_you_able_to do [for_me]",
        "what [else] can|should|do i say|ask|ask_you|tell_you",
        "what do you do|understand",
        "how do|does this|it|you work",
        "how do i use you|this",
        "how can you help [me]",
        "what can you help [me] with",
        "who|what are you",
        "[can_you|could_you] tell me about yourself",
        "what is your name",
        "[what_are_the|what_are_your|list|the] commands|instructions",
    ),
    "again": (
        "what|pardon|pardon_me|huh|eh|sorry_?|come_again|what_was_that|what_did_you_say",
        "say|repeat that|it [again]",
        "i did not hear|catch|get you|that",
    ),
    "no idea": ("[i] do_not_know|dunno|am_not_sure|not_sure|have_no_idea|no_idea|can_not_remember|do_not_remember",),
    "speaker": ("who am i", "do you know who_i_am|me|my_name", "what is my name"),
    "people": (f"who|whom|what_people|which_people {_KNOWN}", f"who lives {_IN_THE_HOME}", "who is in the family"),
    "places": (f"what|which rooms|places {_KNOWN}", "what|which rooms|places are there", "list [all] [the] rooms"),
    "things": (
        f"what [{_THINGS}] {_KNOWN}",
        "who owns what",
        "what belongs to who|whom",
        f"list|show_me [all] [the] everything|{_THINGS}",
    ),
    "doubts": (
        "what are_you_not|are_not_you sure about|of",
        "what are you unsure about|of",
        "[do_you_have|have_you_got] any questions [for_me]",
    ),
}


def topic_of(cursor: Cursor) -> Topic | None:
    """The cursor is left at the start."""
    cursor.take(_LEAD_IN)
    starts = dict.fromkeys([0, cursor.at])
    topics = (topic for at in starts for topic, forms in _FORMS.items() if any(_is(cursor, at, each) for each in forms))
    topic, cursor.at = next(topics, None), 0
    return topic


def _is(cursor: Cursor, at: int, form: str) -> bool:
    cursor.at = at
    return cursor.take(form) and cursor.take("[,] [robot|then] [.|?] [.|?] [.|?]") and not cursor.word
