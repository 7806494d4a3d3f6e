"""From a corpus of one speaker's video to that speaker's words and speech, from the picture alone.

./run python examples/lip_models.py CORPUS silent.mp4 out 20    # the minutes for each task
"""

import sys
from pathlib import Path

import earsay

if __name__ == "__main__":
    corpus, video, out, minutes = *sys.argv[1:3], Path(sys.argv[3]), float(sys.argv[4])
    reader = earsay.train_lips(corpus, out / "reader.safetensors", "sentences", minutes=minutes)
    for word in reader.read(video):
        print(f"{word.start:.2f} {word.word}")
    speaker = earsay.train_lips(corpus, out / "speaker.safetensors", "speech", minutes=minutes)
    speaker.speak(video).save(out / "spoken.wav")
