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
        (
            r"\b(?:set|sets|brought|bring|brings) (?:this|that|(?:these|those|the|your)(?: \w+){0,2}) (?:off|on)\b",
            "trigger it",
        ),
        (r"\bhow many (?:\w+ ){1,5}(?:a|per|each) (?:day|night|week|month|year)\b", r"\g<0> how often"),
        (r"\b(?:this|that|it)(?: ever)? (?:happen|occur)\w* (?:to \w+ )?(?:before|previously)\b", "similar episodes"),
        (
            r"\b(?:makes?|made) (?:your |the |his |her )?(.{1,40}?) (?:harder|more difficult|flare(?: up)?|act up)\b",
            r"what triggers the \1",
        ),
        (r"\b(cough|crying|sneezing|laughing)(?:ing)? fits?\b|\bfits? of (?=\w+ing)", r"\1"),
        (r"\b(?:been|get|got) (hurting)\b", r"\1"),
        (r"\bhow did (?:the|this|that|your) (.{1,30}?) (?:happen|occur|come about)\b", "how did it happen"),
        (r"\bhow (?:would|do) you feel about\b", "concerns about"),
        (r"\bstart(?:ed|ing)? to\b(?! urinate)|\bbeg[aiu]n to\b", ""),
        (r"\b(?:this|that) (?:kind|sort|type) of (\w+) (?:before|in the past|previously)\b", r"recurrent \1"),
        (r"\bhow did (?:you|s?he) get (?:hurt|injured)\b", "injury"),
        (r"\b(?:get|got|gets) rid of\b", "relieve"),
        # Parts of the history, and orders.
        (r"\bup to date (?:with|on)\b(?=.*\b(?:screening|smears?|mammograms?|colonoscop))", ""),
        (r"\b(?:\w+ )?cancer screenings?\b", "cancer screening"),
        (r"\bgiv(?:e|en|ing) (?:him|her|them) (?:anything|something)\b", "taken anything"),
        (r"\b(?:anybody|anyone|someone|somebody)\b.{0,25}\b(?:sick|ill|unwell|poorly)\b(?!.*family)", "sick contacts"),
        (r"\b(?:anybody|anyone) (?:else )?(?:around you|at home|at work|at school)(?= \w+ing\b).*", "sick contacts"),
        (r"\bwork out(?= (?:the|your|his|her) )", "check"),
        (r"\bwork(?:ing)? out\b(?! (?:what|why|if|whether|how|of))", "exercise"),
        (r"\b(?:move|bend|straighten|flex|extend) (?=(?:the|your|his|her) (?:knee|hip|elbow|shoulder|wrist))", "rom "),
        (r"\b(?:conditions?|illness(?:es)?|problems?) .{0,25}treat\w+ for\b", "medical history"),
        (r"\bmedical,? (?:or|and) (?=(?:\w+ ){1,2}(?:conditions|problems|issues|history))", "medical history, "),
        (r"\b(?:illness(?:es)?|diseases?|conditions?) (?:before|previously|in the past)\b", "medical history"),
        (
            r"\b(?:what|which|any)(?: other)? (?:conditions|illnesses|diseases)(?= do | does | have | has | i |\W*$)",
            "medical history",
        ),
        (
            r"\bwhat\b.{0,25}\b(?:diagnosed with|(?:treated|follow\w*|seen|seeing)(?: you| him| her)?(?: up)? for)\W*$",
            "pmh",
        ),
        (r"\bwhere\b.{0,12}\b(?:family|parents)\b.{0,12}\bfrom\b(?: originally)?", "ethnicity"),
        (r"(?<=how long )(.{0,20})\b(?:unwell|ill|sick|poorly|like this)\b", r"\1"),
        (r"\b(?:check|look) (?:you|him|her) (?:all )?over\b|\bonce[- ]over\b", "examine"),
        (r"\b(?:tried|try|trying) to\b(?! (?:sleep|conceive|have|get))|\byoung (?:man|lady)\W*$", ""),
        (
            r"\b(?:back|backs) of (?=(?:the|your|his|her) (?:hand|leg|knee|neck|head|throat|arm|thigh))|\bbottom of\b",
            "",
        ),
        (r"\b(listen\w*) (?:to|at|on) (?:the|your|his|her) back\b", r"\1 to the lungs"),
        (
            r"\b(?:did|has|does|do) (?:the|that|this|your) (.{1,30}?) (?:help|work)(?:ed)?\W*$",
            r"\1, response to treatment",
        ),
        (r"\brisk factors for (?:heart|coronary|cardi\w+)\b.*", "cardiac risk"),
        (r"\bhad (?:it|this|them|that) (?:looked at|examined|checked)\b", "seen a doctor"),
        (r"\b(?:rest|remainder) of (?=the )", ""),
        (r"\bwhat (?:are|is) (?:you|s?he) on\b", "medications"),
        (r"\b(?:use|using|used|reach) (?:anything |something )?for\b", "take for"),
        (r"\b(?:carrying|expecting|pregnant with) (?:him|her|the baby|your (?:son|daughter|baby))\b", "pregnant"),
        (r"\b(?:avoid|prevent|keep from|stop)\w* (?:getting |becoming |falling |a )?pregnan\w+", "contraception"),
        (r"\b(?:go|gone|been|come) (?:in)?to (?:the |a )?(?:hospital|er|emergency\b[ \w]{0,11})", "earlier visits"),
        (r"\bwhat (?:\w+ ){1,3}(?:been )?(?:takes?|taking|prescribed)\b(?! place)", "medications"),
        (r"^what do you do\W*$", "occupation"),
        (r"\bpersonal (?:or|and) family history of ([^,;?]{1,80})", r"history of \1; family history of \1"),
        (r"\bdraw (?=blood cultures?)", ""),
        (r"\bwork (?:you|him|her|this) up\b", "workup"),
        (r"\b(?:mother|mom|mum) or (?:father|dad)\b|\b(?:father|dad) or (?:mother|mom|mum)\b", "parent"),
        # A relative who is a witness or company is no family history.
        (rf"\b(?:your|his|her) {_RELATIVE} (?:ever )?(?:notic|mention|told|sa[yi])\w*", ""),
        (r"\b(?:friends? (?:and|or) family|family (?:and|or) friends?)\b", "friends"),
        # What the patient feels is no examination, and a blood pressure that is treated is no vital sign.
        (r"\b(do|did|can) you (?:ever )?feel your\b", r"\1 you notice your"),
        (r"(?<=for your )blood pressure\b|\bblood pressure (?:\w+ )?(?:under control|controlled)", "hypertension"),
        (r"\bhit(?:ting)? (?=(?:\w+ )?milestones)|(?<=\bit )hit (?:you|him|her)\b", ""),
        # Everyday ways to put what the vocabulary has a term for.
        (r"\b(?:a|an|another) (?:good|closer?|quick|proper|careful|thorough) (look|listen|feel)\b", r"a \1"),
        (r"\bfeel(?:s|ing)? (?:like )?(?:your|his|her)(?: \w+ )?self\b", "well"),
        (r"\bget[- ]up[- ]and[- ]go\b", "energy"),
        (r"^.*\b(?:head to (?:toe|foot)|top to (?:toe|bottom))\b.*", "examination"),
        (r"\bhow (?:sick|ill|unwell|well) (does s?he (?:look|seem|appear))", "general appearance"),
        (r"\bhow (?:is|are) (?:your|his|her|the) (kidney|liver|thyroid)s? (?:function|work)ing", r"\1 function"),
        (r"\b(test|check|assess) (?:the|your|his|her) feeling\b", r"\1 sensation"),
        (r"\bwhat (?:\w+ ){0,2}(?:causes?|provokes?|starts?) (?=the |it|them|these)", "what triggers "),
        (r"\b(?:put|putting) (.{1,30}?) into words\b", r"describe \1"),
        (r"\b(?:anywhere|somewhere) (?:else )?(?:besides|other than|apart from)\b.*", "radiate"),
        (
            r"\b(it|pain) (?:travel|shoot|move|run|go|shift)(?:e?[sd])?(?=\W*$| (?:up|down|into|to|through)\b)",
            r"\1 radiate",
        ),
        (r"\bwhat have you (?:done|been doing) (?:for|about)\b", "have you tried anything for"),
        (r"\bdone anything (?!for|to|about)", ""),
        (r"\b(?:urine|blood|him|her) for drugs\b", "toxicology"),
        (r"\b((?:alcohol|tobacco),? (?:or|and) )(?:other )?drugs\b", r"\1recreational drugs"),
        (r"\beating and drinking\b", "appetite, fluids"),
        (r"\bmood and affect\b", "mood, thought content"),
        (r"\bscreened for \w+ cancer\b", "cancer screening"),
        (r"\bhow fast (?:is|are) (?:s?he|you) breathing\b|\bcount (?:his|her|the) breaths\b", "respiratory rate"),
        (r"\bhow fast is (?:his|her|the|your) heart\b(?: going| beating)?", "heart rate"),
        (r"\bput(?:ting)? (?:any |some |much )?weight on\W*$", "weight gain"),
        (r"\b(?:break|broken|breaking|broke) out in(?= (?:a )?(?:cold )?sweat)", ""),
        (r"\bblood under (?:the|a) microscope\b", "blood smear"),
        (r"\b(?:films?|pictures?|views) of\b(?! (?:the|your|his|her) (?:rash|skin))", "imaging of"),
        (r"\bwhat (?:has|have) (?:been|they|the \w+) (?:done|given)\b", "treatment"),
        (r"\bwhen (?:does|do) (.{1,30}?) (?:bother|trouble|affect) (?:you|him|her)\b", r"particular time \1"),
        (r"\b(?:is|are) (?:the|his|her) (.{1,30}?) palpable\b", r"palpate the \1"),
        (r"\bhow (?:is|well controlled is) (?:your|his|her|the) diabetes\b(?: control\w*)?", "hba1c, diabetes"),
        (r"(?:\b(?:his|her)|(?<=get )a|(?<=check )the) pressure\b(?! (?:area|point|sore|in|of))", "blood pressure"),
        # These ask for nothing: "Follow my finger so I can ...", "with and without contrast".
        (r"\b(?:walk|run|take|talk) (?:me|us) through\b|\bgetting on with\b", ""),
        (r"\b(?:how )?does (?:that|this) (?:plan )?sound\b.*", ""),
        (r"\b(?:long|short|extended|prolonged) periods\b", ""),
        (r"^.*\b(?:so (?:that )?i can|while i) see\b", "look at"),
        (r"^.*\b(?:so (?:that )?i can|while i) ", ""),
        (r"\b(?:with (?:and|or) without|with|without) (?:\w+ )?(?:contrast|gadolinium)\b", ""),
    )
]


def without_idioms(sentence: str) -> str:
    for asked, meant in _IDIOMS:
        sentence = asked.sub(meant, sentence)
    return sentence
