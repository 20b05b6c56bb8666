"""Rewrites the turns of speech that have a gap in them, which no listed phrase can match, in the vocabulary's words."""

import re

_RELATIVE = r"(?:wife|husband|partner|mother|father|parents?|family)"
_IDIOMS = [
    (re.compile(asked), meant)
    for asked, meant in (
        # "What does the pain feel like?"
        (r"\b(?:what|how) (?:does|did|do) (.{1,60}?) (?:feel|look) like\b", r"describe \1"),
        (r"\bhow (?:does|did) (it|the .{1,40}?) feel\b", r"describe \1"),
        (r"\bwhat(?: is|'s| are| was) (it|the .{1,40}?) like\b", r"describe \1"),
        # The other aspects of a complaint.
        (r"\bhow long (?:does|do|did) (.{1,60}?) last\b", r"episode length \1"),
        (r"\b(?:getting|gotten|got|become|becoming) (?:any )?(?:better or worse|worse or better)\b", "progress"),
        (r"\b(?:set|sets|brought|bring|brings) (?:this|that|these|the \w+) (?:off|on)\b", "trigger it"),
        (r"\bhow many (?:\w+ ){1,5}(?:a|per|each) (?:day|night|week|month|year)\b", r"\g<0> how often"),
        (r"\b(?:this|that|it)(?: ever)? (?:happen|occur)\w* (?:to \w+ )?(?:before|previously)\b", "similar episodes"),
        # Parts of the history, and orders.
        (r"\bwhat (?:\w+ ){1,3}(?:been )?(?:takes?|taking|prescribed)\b(?! place)", "medications"),
        (r"^what do you do\W*$", "occupation"),
        (r"\bpersonal (?:or|and) family history of ([^,;?]{1,80})", r"history of \1; family history of \1"),
        (r"\bwork (?:you|him|her|this) up\b", "workup"),
        # A relative who is a witness or company is no family history.
        (rf"\b(?:your|his|her) {_RELATIVE} (?:ever )?(?:notic|mention|told|sa[yi])\w*", ""),
        (r"\b(?:friends? (?:and|or) family|family (?:and|or) friends?)\b", "friends"),
        # These ask for nothing: "Follow my finger so I can ...", "with and without contrast".
        (r"^.*\b(?:so (?:that )?i can|while i) ", ""),
        (r"\b(?:with (?:and|or) without|with|without) (?:\w+ )?(?:contrast|gadolinium)\b", ""),
    )
]


def without_idioms(sentence: str) -> str:
    for asked, meant in _IDIOMS:
        sentence = asked.sub(meant, sentence)
    return sentence
