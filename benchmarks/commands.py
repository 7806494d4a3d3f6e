"""Time every command on a small input and on a large one, with start-up, and print the table."""

import multiprocessing
import shlex
import tempfile
from contextlib import chdir
from pathlib import Path

from stopwatch import DATA, EARSAY, timed

TRAIN = "--minutes 0.05"
SIZES = {
    "vowels": (96, 1116),
    "answers": (400, 4000),
    "sounds": (10, 1000),
    "recordings": (20, 1000),
    "words": (10, 10_000),
    "videos": (8, 80),
    "s of video": (3, 300),
    "rows": (1000, 100_000),
    "": (1,),
}
COMMANDS = [
    ("", "--help"),
    ("", "demo --out demo"),
    ("vowels", "space fit vowels.csv --out space"),
    ("", "space render space --at 0,0 --out point.wav"),
    ("vowels", "space train space --method acgan --out gan"),
    ("answers", "study new study --space ../0/space --budget {}"),
    ("answers", "study simulate study"),
    ("answers", "study status study"),
    ("answers", "info study"),
    ("answers", "study export study --out answers.csv"),
    ("answers", "study report study"),
    ("answers", "study backup study --out backup"),
    ("answers", "study extend backup"),
    ("sounds", "generate study --label iy --count {} --out sounds"),
    ("recordings", f"corpus build {DATA} --transcripts speech.csv --consent public --out speech"),
    ("recordings", "info speech"),
    ("recordings", "corpus check speech"),
    ("recordings", "corpus export speech --format words --out words.csv"),
    ("recordings", "corpus export speech --format textgrid --out grids"),
    ("recordings", "corpus import grids --out imported"),
    ("recordings", f"voice train speech {TRAIN} --out voice"),
    ("words", "voice say ../0/voice --text-file text.txt --out said.wav"),
    ("", "voice space voice --text Hello. --out styles"),
    ("videos", f"corpus build {DATA} --transcripts talks.csv --consent public --out talks"),
    ("videos", f"lips train talks --task sentences {TRAIN} --out reader"),
    ("videos", f"lips train talks --task speech {TRAIN} --out speaker"),
    ("videos", f"lips train talks --task motion {TRAIN} --out mover"),
    ("s of video", "lips read reader video.mp4"),
    ("s of video", "lips speak speaker video.mp4 --out spoken.wav"),
    ("s of video", "lips animate mover video.mp4 --out lips.mp4"),
    ("rows", "qcnn fit rows.csv --target class --out classifier"),
    ("rows", "qcnn predict classifier rows.csv --out predicted.csv"),
    ("rows", "qcnn evaluate rows.csv --target class"),
]


def write_inputs(folder, which):
    import pandas as pd
    from material import rows_of
    from videos import join_clips

    def write(name, rows, unit):
        table = pd.DataFrame(rows[: SIZES[unit][which]])
        table.assign(file=table["path"]).to_csv(folder / name, index=False)

    folder.mkdir()
    speech = [row for name in ("bdl", "slt") for row in rows_of(f"speakers/{name}/metadata.csv")]
    talks, vowels = rows_of("grid/sentences.csv")[::-1], rows_of("vowels/vowels.csv")
    write("vowels.csv", vowels if which else [r for r in vowels if r["label"] in "iy eh"], "vowels")
    write("speech.csv", speech, "recordings")
    write("talks.csv", talks, "videos")
    words = " ".join(row["text"] for row in speech).split()
    (folder / "text.txt").write_text(" ".join(words[: SIZES["words"][which]]))
    join_clips(folder / "video.mp4", [r["path"] for r in talks[: SIZES["s of video"][which] // 3]])
    rows = pd.read_csv(DATA / "tabular/puc_rio.csv.gz").sample(SIZES["rows"][which], random_state=0)
    rows.to_csv(folder / "rows.csv", index=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch) / name for name in "01"]
        # In other processes, or this one's memory would count as the commands'.
        with multiprocessing.Pool() as pool:
            pool.starmap(write_inputs, zip(folders, (0, 1), strict=True))
        for unit, line in COMMANDS:
            results = []
            for folder, size in zip(folders, SIZES[unit], strict=False):
                with chdir(folder):
                    results.append(timed(EARSAY, *shlex.split(line.format(size))))
            cells = [f"{seconds:.1f} s, {megabytes:.0f} MB" for seconds, megabytes in results]
            growth = f"{results[-1][0] / results[0][0]:.1f}" if unit else ""
            print(line[:50], f"{SIZES[unit]} {unit}", *cells, growth, sep=" | ", flush=True)
