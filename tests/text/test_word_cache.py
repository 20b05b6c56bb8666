from convert.text import word_cache as caching


def test_a_word_is_worked_out_once_until_the_cache_is_full(monkeypatch):
    monkeypatch.setattr(caching, "_MOST_WORDS", 2)
    asked = []

    @caching.word_cache
    def length(word):
        asked.append(word)
        return len(word)

    assert [length(word) for word in ("rash", "fever", "rash", "flu", "rash")] == [4, 5, 4, 3, 4]
    assert asked == ["rash", "fever", "flu", "rash"]
