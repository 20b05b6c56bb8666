"""What each flag, audit check and reason for rejection means, in words for a reader who knows none of the codes."""

FLAGS = {
    "missing_figure": "The text cites a figure that is not included.",
    "incomplete_text": "A value of the article could not be extracted.",
    "no_patient": "No patient is described.",
    "duplicate": "The same case occurs earlier, in this split or another.",
    "unverified_fact": "A fact failed verification against the source text.",
    "answer_in_facts": "A fact that the doctor can learn names the diagnosis asked for.",
    "ambiguous_values": "One measurement has two values, and no word tells them apart.",
    "question_needs_context": "The question leans on a fact that is not in the opening.",
    "no_complaint": "The opening states no complaint.",
    "leak_unchecked": "The facts may give the ending away: the diagnosis is unknown, or nothing was withheld.",
    "no_work_up": "No finding of an examination or a test can be asked for.",
    "diagnosis_unknown": "No diagnosis could be extracted with confidence.",
    "judge_unsupported_fact": "The judge model found a fact that the source doesn't support.",
    "judge_uncovered_text": "The judge model found source text that no fact states.",
    "judge_opening_leak": "The judge model found that the opening gives the answer away.",
    "judge_unchecked": "The judge model gave no verdict.",
}
CHECKS = {
    "lost_finding": "The source says something that no fact does.",
    "invented_fact": "A fact says something that the source doesn't.",
    "changed_number": "A number is not the source's.",
    "changed_unit": "A number has another unit than in the source, or none.",
    "changed_negation": "A negation was added, dropped or moved.",
    "changed_side": "Left and right differ from the source.",
    "changed_person": "A finding was given to another person.",
    "wrong_context": "A fact was given a time, test or subject that is not its own.",
    "empty_case": "The case has no facts.",
    "key_mismatch": "The answer key doesn't fit the options.",
    "bad_span": "A fact points outside the source text.",
    "compound_fact": "A fact joins several things.",
    "unclear_fact": "A fact can't be understood alone.",
    "data_in_question": "The question holds case data, which the doctor sees without asking.",
    "answer_leak": "The opening or a fact names the answer.",
    "opening_unsupported": "The opening says something that the source doesn't.",
    "waived": "A correction accepts one of the audit's findings, and says why.",
    "correction_unapplied": "Part of a correction could not be applied.",
    "review_outdated": "The facts have changed since the case was reviewed.",
}
_REASONS = {
    "no_patient": "There is no patient, and nothing to ask about. A case with other facts is kept, and flagged so.",
    "nothing_to_ask": "The opening and the question already say everything.",
    "dropped": "A correction drops the case.",
    "not_english": "The text is not in English.",
    "animal": "The report is about an animal.",
    "multiple_patients": "The report tells of several patients, who could not be told apart.",
    "no_full_text": "The article has no body.",
    "license_not_allowed": "The licence is not one of those that were allowed.",
    "license_unknown": "The licence is not known.",
    "date_unknown": "The date of publication is not known.",
    "published_too_early": "The article was published before the day that was asked for.",
    "not_diagnosis": "The question doesn't ask for a diagnosis.",
    "needs_options": "The question makes no sense without its options.",
    "not_matched": "The case doesn't meet the selection's conditions.",
    "not_sampled": "The sample did not draw the case.",
    "overlap": "Another set has the same case.",
    "near_overlap": "Another set has nearly the same case.",
    "near_duplicate": "Nearly the same case occurs earlier.",
    "stage_error": "The conversion failed on this row.",
    "several_turns": "The row is a dialogue, not one case.",
    **dict.fromkeys(("empty_vignette", "no_vignette", "no_annotations"), "The row has no case text."),
    **dict.fromkeys(("too_long", "too_large"), "The text is past the limit on size."),
    **dict.fromkeys(("no_options", "bad_options"), "The answer options are missing or faulty."),
    **dict.fromkeys(
        ("ambiguous_answer", "answer_mismatch", "answer_not_an_option"), "The answer doesn't name exactly one option."
    ),
    **dict.fromkeys(("bad_value", "not_text", "unknown_code"), "A cell holds a value that can't be used."),
    **dict.fromkeys(("unreadable", "unreadable_row", "broken_xml", "not_jats"), "The row or file can't be read."),
}


def reason_in_words(reason: str) -> str:
    """A case that --drop leaves out has its flag as the reason. A plug-in may give any other."""
    return _REASONS.get(reason) or FLAGS.get(reason) or f"{reason.replace('_', ' ').capitalize()}."
