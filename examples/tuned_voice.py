"""From a corpus to a voice, and to a calm style that listeners chose. Here they are simulated.

./run python examples/tuned_voice.py CORPUS out 5    # the last is the minutes of training
"""

import sys
from pathlib import Path

import earsay


class LikesItLowAndSlow:
    def __init__(self, rng):
        self.rng = rng

    def answer(self, question):
        pitch, _, pace, *_ = point = question.points[0]
        merit = -pitch - pace if question.label == "calm" else 3 - abs(point).max()
        return min(max(round(3 + 2 * merit + self.rng.normal()), 1), 5)


if __name__ == "__main__":
    corpus, out, minutes = sys.argv[1], Path(sys.argv[2]), float(sys.argv[3])
    voice = earsay.train_voice(corpus, out / "voice.safetensors", minutes=minutes)
    space = earsay.VoiceSpace.of(voice, "Your parcel is here.", labels=["calm"])
    earsay.new_study(out / "study", space, budget=100)
    with earsay.OpenStudy(out / "study") as study:
        study.simulate(LikesItLowAndSlow)  # For people, call earsay.serve(study).
    speaker, style = earsay.learnt_style(voice, out / "study", "calm")
    voice.say("There is no need to hurry.", speaker, style).save(out / "calm.wav")
    print(style)
