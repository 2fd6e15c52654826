"""The bodies of law: their ids, citation grammars, Bluebook forms, links, subdivisions and sources."""
