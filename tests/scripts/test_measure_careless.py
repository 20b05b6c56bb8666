from scripts.measure_careless import main


def test_no_planted_cut_gets_past_a_reviewer_that_does_not_read(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", ["measure_careless.py", "medqa", "--sample", "--cuts", "20"])
    main()
    _, planted, past_checks, doubted, *got_in = capsys.readouterr().out.splitlines()[-1].split("\t")
    assert int(planted) > int(past_checks) + int(doubted) > 0
    assert got_in == ["0", "0"]
