import io
import re
import shutil

import owlready2
import pytest
import rdflib

import whose
from whose.ontology.categories import Vocabulary
from whose.ontology.terms import ONTOLOGY_FILE, PREFIXES, descriptions

from support import ROOT, column, diary, lacking, use

WHOSE = rdflib.Namespace(PREFIXES["whose"])


def reason_over(graph):
    if not shutil.which("java"):
        lacking("HermiT needs Java")
    world = owlready2.World()
    world.get_ontology("urn:test#").load(fileobj=io.BytesIO(graph.serialize(format="nt", encoding="utf-8")))
    owlready2.sync_reasoner(world, debug=0, ignore_unsupported_datatypes=True)
    return world


def with_a_home(kb):
    kb.define("thermos", parent="bottle")
    kb.ingest(ROOT / "examples/sightings.csv")
    kb.observe("ann", "x-1", category="person")
    kb.ingest(diary({"book-1": "A|" * 9 + "B|" * 9, "book-2": "AB|" * 18, "book-3": "D|" * 18}))
    kb.state("book-2", ["ann", "bob"])
    kb.withdraw("dev", "book-3")
    kb.merge("book-3", "x-1")
    kb._registry.note_look_alikes("cup-1", ["cup-2"])
    kb._registry.recognise_as(kb._registry.make_up("person", "person"), "ann")
    kb.undo(kb.statements()[-1].number)
    graph = rdflib.Graph().parse(ONTOLOGY_FILE)
    for row in kb.sparql("SELECT * { ?s ?p ?o }").bindings:
        graph.add(
            tuple(
                rdflib.URIRef(term["value"])
                if term["type"] == "uri"
                else rdflib.Literal(term["value"], datatype=term.get("datatype"), normalize=False)
                for term in (row["s"], row["p"], row["o"])
            )
        )
    return graph


def test_the_ontology_is_consistent_and_every_class_can_have_members():
    world = reason_over(rdflib.Graph().parse(ONTOLOGY_FILE))
    assert len(list(world.classes())) > 40
    assert list(world.inconsistent_classes()) == []


def test_a_real_homes_graph_is_consistent_with_it(kb):
    assert list(reason_over(with_a_home(kb)).inconsistent_classes()) == []


@pytest.mark.parametrize(
    ("predicate", "value"),
    [
        (rdflib.RDF.type, WHOSE.Person),
        (rdflib.RDF.type, WHOSE.Phone),
        (WHOSE.ownsInstance, rdflib.URIRef("urn:whose:item/hat-1")),
    ],
    ids=["a cup is a person", "a cup is a phone", "a cup owns a hat"],
)
def test_the_reasoner_catches_a_planted_contradiction(kb, predicate, value):
    graph = with_a_home(kb).add((rdflib.URIRef("urn:whose:item/cup-1"), predicate, value))
    with pytest.raises(owlready2.OwlReadyInconsistentOntologyError):
        reason_over(graph)


def test_the_source_uses_only_declared_terms():
    used = {
        term for file in ROOT.glob("src/**/*.py") for term in re.findall(r"(?<!urn:)\bwhose:(\w+)", file.read_text())
    }
    assert used - descriptions().keys() == set()


def test_no_word_is_listed_for_two_categories():
    words = [w for facts in descriptions().values() for key in ("prefLabel", "altLabel") for w in facts.get(key, ())]
    assert len(words) == len(set(words))


@pytest.mark.parametrize(
    ("word", "category"),
    [
        ("mug", "cup"),
        ("Mugs", "cup"),
        ("trainers", "shoes"),
        ("shoe", "shoes"),
        ("cell_phone", "phone"),
        ("glass", "glass"),
        ("glasses", "glasses"),
        ("watches", "watch"),
        ("key", "keys"),
    ],
)
def test_everyday_words(word, category):
    assert Vocabulary().find(word).name == category


@pytest.mark.parametrize(
    ("item", "category"), [("cup-1", "cup"), ("Blue Mug", "cup"), ("kazoo_2", "kazoo"), ("a3f9", "item")]
)
def test_without_a_category_the_name_tells(kb, item, category):
    kb.observe("ann", item)
    assert kb.owners()[0].category == category


def test_an_unseen_category_just_works(kb):
    use(kb, "ann", "x1", range(3), category="Tea Cosy")
    assert kb.ask("take my tea cosy", speaker="ann").goals[0].item == "x1"
    query = "SELECT ?name { [] a whose:TeaCosy, whose:Item ; rdfs:label ?name . whose:TeaCosy rdfs:subClassOf ?up }"
    assert column(kb, query) == ["x1"]


def test_a_definition_reaches_earlier_items_and_is_kept(tmp_path):
    with whose.KnowledgeBase(tmp_path, create=True) as kb:
        use(kb, "ann", "x1", range(3), category="flask")
        assert kb.ask("take my bottle", speaker="ann").status == "unknown"
        kb.define("thermos", parent="bottle", words=["flask"])
    with whose.KnowledgeBase(tmp_path) as kb:
        for word in ("thermos", "flask", "bottle"):
            assert kb.ask(f"take my {word}", speaker="ann").goals[0].item == "x1"
        assert kb.sparql("ASK { whose:Thermos rdfs:subClassOf+ whose:Item ; skos:altLabel 'flask' }")
        assert not kb.sparql("ASK { whose:Flask ?p ?o }")


def test_a_category_from_a_log_can_be_a_parent(kb):
    kb.observe("ann", "x1", category="instrument")
    kb.observe("bob", "x2", category="kazoo")
    kb.define("kazoo", parent="instrument")
    assert kb.ask("take my instrument", speaker="bob").goals[0].item == "x2"


def test_a_word_can_become_a_narrower_category(kb):
    use(kb, "ann", "x1", range(3), category="mug")
    use(kb, "ann", "x2", range(3), category="teacup")
    kb.define("mug", parent="cup")
    assert kb.ask("take my mug", speaker="ann").goals[0].item == "x1"
    assert kb.ask("take my cup", speaker="ann").options == ["x1", "x2"]


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ({"category": "thermos", "parent": "botle"}, "no category 'botle'"),
        ({"category": "bag", "parent": "backpack"}, "kind of itself"),
        ({"category": "cup", "words": ["phone"]}, "category of its own"),
        ({"category": " "}, "empty"),
    ],
)
def test_a_bad_definition_changes_nothing(kb, definition, cause):
    before = kb.categories()
    with pytest.raises(whose.InputError, match=cause):
        kb.define(**definition)
    assert kb.categories() == before
