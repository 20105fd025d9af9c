"""Plain functions, which need no PyTorch."""

import json

import numpy as np
import pytest
from conftest import TINY_RUN, Desk

PROJECTION = '''
def load(
    seed: Annotated[int, "decides the weights"] = 0,
    gain: float = 1.0,
    form: Annotated[Literal["plain", "odd"], "how it answers"] = "plain",
    shifted=False,
    shift: Path | None = None,
) -> Observer:
    """A random projection"""
    weights = np.random.default_rng(seed).normal(size=(28 * 28, 10)) * gain
    bias = np.loadtxt(shift) if shifted else 0

    def respond(pictures):
        return {"logits": pictures.reshape(len(pictures), -1) @ weights + bias, "edges": pictures[:, 0]}

    return Observer(respond, size=28, channels=1, classes=range(10), batch=20)

serve(load, version="1.2")
'''


def test_pictures_are_prepared_as_by_pillow(desk: Desk) -> None:
    desk.script("""
        def respond(x):
            return {"input": x, "last": x.transpose(0, 2, 3, 1), "mean": x.mean((1, 2, 3))}
        serve(Observer(respond, size=12, mean=[0.1, 0.2, 0.3], deviation=0.7, channels_last="la*"))
    """)
    wanted = (desk.prepared(12) - np.array([[[0.1]], [[0.2]], [[0.3]]], np.float32)) / np.float32(0.7)
    found = desk.features("input,last,mean")
    assert np.array_equal(found["input"], wanted)
    assert np.array_equal(found["last"], wanted)
    assert found["mean"].shape == (2, 1)
    # Grey pictures alone cross as one channel.
    assert np.array_equal(desk.features("input", "grey.png")["input"], wanted[:1])
    assert "gives no logits" in desk.fail("predict --observer model.py grey.png", 2)


def test_probabilities_become_logits(desk: Desk) -> None:
    desk.script("serve(Observer(lambda x: [[0.25, 0.75, 0]] * len(x), size=4, classes='abc'))")
    (answer,) = desk.ask("predict --observer model.py grey.png")
    assert answer["label"] == "b"
    assert [each["probability"] for each in answer["top"]] == pytest.approx([0.75, 0.25, 0], abs=1e-6)


def test_options_are_declared_and_checked(desk: Desk) -> None:
    desk.script(PROJECTION, "plugins/percept-observer-mine.py")
    desk.environment["PERCEPT_PLUGIN_DIR"] = str(desk.folder / "plugins")
    manifest = desk.ask("plugins describe observer/mine")
    assert (manifest["version"], manifest["summary"]) == ("1.2", "A random projection")
    assert [tuple(option.values()) for option in manifest["options"]] == [
        ("seed", "int", 0, "decides the weights"),
        ("gain", "float", 1, ""),
        ("form", "string", "plain", "how it answers (plain or odd)"),
        ("shifted", "bool", False, ""),
        ("shift", "path", "", ""),
    ]
    for setting, words in {
        "sed=1": 'did you mean "seed"',
        "seed=1.5": "a whole number",
        "gain=nan": "a number",
        "form=even": "plain or odd",
        "shifted=true --set shift=absent.txt": "absent.txt not found",
    }.items():
        assert words in desk.fail(f"layers --observer mine --set {setting}", 2)


def test_a_config_gets_the_battery_and_the_reports(desk: Desk) -> None:
    desk.script(PROJECTION, "lab/My Model.py")
    desk.write("lab/shift.txt", "0 0 0 1000 0 0 0 0 0 0")
    desk.write(
        "lab/both.yaml",
        """
        observer: {path: My Model.py, options: {shift: shift.txt}}
        data: {name: mnist-sample, test_limit: 10}
        evaluation: {control_parts: [kanizsa]}
        matrix: {cases: {plain: {}, threes: {observer: {options: {shifted: true}}}}}
        """,
    )
    assert len(desk.ask("run lab/both.yaml --out runs")["settings"]) == 2
    run = json.loads((desk.folder / "runs/threes/results.json").read_text())
    assert run["model"]["backbone"] == "observer/my-model"
    assert run["clean"]["accuracy"] == 0.1
    assert len(run["gratings"]["conditions"]) == 24
    assert run["gratings"]["controls"]["kanizsa"]
    assert "observer/my-model" in (desk.folder / "runs/threes/report.html").read_text()
    assert desk.ask("run runs/threes/config.yaml --out again") == run | {"folder": "again"}
    assert "no gradients" in desk.fail("run runs/threes/config.yaml --set report.gradcam=edges", 2)


def test_an_imagenet_model_answers_in_the_categories(desk: Desk) -> None:
    categories = "airplane bear bicycle bird boat bottle car cat chair clock dog elephant keyboard knife oven truck"
    for category in categories.split():
        (desk.folder / "data" / category).mkdir(parents=True)
        (desk.folder / "data" / category / "one.png").write_bytes((desk.folder / "grey.png").read_bytes())
    desk.script("serve(Observer(lambda x: 9 * np.eye(1000)[[499] * len(x)], size=16, mean=0))")
    desk.ask("evaluate --observer model.py --data data --predictions all.csv")
    assert all(",knife," in row for row in (desk.folder / "all.csv").read_text().splitlines()[1:])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("np.full((len(x), 3), np.nan)", 'NaN or an infinity in "logits"'),
        ("np.ones((len(x), len(x) + 1))", "has the shape [1, 2], and not [1, 3]"),
        ("np.ones((len(x), 3)) * (1 // (len(x) - 1))", 'model.py", line 6, in <lambda>'),
        ("{'logits': np.ones((len(x), 3)), '../up': x}", "cannot name a layer"),
    ],
)
def test_a_faulty_model_is_named(desk: Desk, answer: str, words: str) -> None:
    desk.script(f"serve(Observer(lambda x: {answer}, size=4))")
    said = desk.fail("predict --observer model.py grey.png", 1)
    assert "percept: plugin observer/model" in said
    assert words in said


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("lambda x: x - x.mean(0)", "depend on the others in its batch"),
        ("lambda x: np.ones((len(x), 1000))", "mean=IMAGENET_MEAN"),
        ("lambda x: x, mean=(123.7, 116.3, 103.5), deviation=58", "divide both by 255"),
        ("lambda x: x[:, :2, 0, 0], classes={'dog': 1, 'cat': 0}", "in the order of the logits"),
        ("lambda x: x[:, :2, 0, 0], classes={'dog', 'cat'}", "in the order of the logits"),
    ],
)
def test_a_mistake_that_would_spoil_the_scores_is_refused(desk: Desk, arguments: str, words: str) -> None:
    desk.script(f"serve(lambda: Observer({arguments}, size=4))")
    assert words in desk.fail("layers --observer model.py", 2)


def test_a_random_model_is_reported(desk: Desk) -> None:
    desk.script("serve(Observer(lambda x: np.random.normal(size=x.shape), size=4))")
    assert "answers at random" in desk.fail("layers --observer model.py", 0)


def test_a_run_is_held_to_the_weights_that_a_function_reads(desk: Desk) -> None:
    desk.script("w = np.load('w.npy'); serve(Observer(lambda x: x.reshape(len(x), -1) @ w, size=28, channels=1))")
    desk.write("run.yaml", TINY_RUN)
    first, second = np.random.default_rng(1).normal(size=(2, 28 * 28, 10))
    np.save(desk.folder / "w.npy", first)
    assert desk.ask("run run.yaml --out run") == desk.ask("run run.yaml --out run")
    np.save(desk.folder / "w.npy", second)
    assert "weights" in desk.fail("run run.yaml --out run", 2)
