def test_the_name_is_hidden(kit):
    report = kit.step("MaskEmail", {"mask": "..."}, [{"email": "ada@example.org"}])
    assert report.rows == [{"email": "a...@example.org", "domain": "example.org"}]


def test_a_bad_address_takes_the_error_hop(kit):
    report = kit.step("MaskEmail", {}, [{"email": "nobody"}], error_hop=True)
    assert report.targets["rejected"][0]["error"] == "not an email address"
