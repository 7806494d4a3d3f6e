"""The active learner's constants. `benchmarks/tune.py` searches for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Where the boundary is expected, before any answer.
    natural_reach: float = 1.32
    """In multiples of the radius that holds 90% of the examples."""
    label_reach: float = 1.5
    slope: float = 5.8
    """The logit falls by this much from the centre to the boundary."""
    label_ball: float = 0.71
    """How much all directions matter to a label, beside its contrast with the others."""
    spare_cue: float = 0.16
    cue_offset: float = 0.49
    rival_slope: float = 0.54
    rival_shift: float = 1.02
    wall_shift: float = 6.2
    saturation: float = 4.1
    """Beyond this logit the surface levels off, so that ripples can raise an island."""
    coarse_length: float = 1.26
    fine_length: float = 0.7
    cue_length: float = 0.56

    # Prior standard deviations of the parameters of a surface.
    natural_size_sd: float = 0.26
    label_size_sd: float = 0.62
    stretch_sd: float = 0.15
    shear_sd: float = 0.25
    shift_sd: float = 0.43
    natural_cue_sd: float = 0.16
    label_cue_sd: float = 0.28
    cue_shift_sd: float = 0.24
    slope_sd: float = 0.059
    level_sd: float = 1.26
    wall_sd: float = 1.21
    rival_sd: float = 0.72
    wall_shift_sd: float = 1.4
    tilt_sd: float = 0.22
    nearness_sd: float = 0.75
    coarse_sd: float = 0.53
    fine_sd: float = 0.35
    cue_ripple_sd: float = 0.34
    ripple_boost: float = 1.0
    """In few dimensions, answers lie close enough to trace a free form, so ripples are larger."""

    # Fitting.
    stubbornness: float = 6.3
    """The priors yield to the evidence as if they rested on this many parameters."""
    widest: float = 2.6
    example_weight: float = 1.09
    """All the examples together count as this many good ratings."""

    # Choosing questions.
    dilation: float = 2.2
    """Candidates lie up to this many logits outside the region."""
    exploration: float = 0.33
    doubt_floor: float = 0.17
    natural_weight: float = 0.99

    # Sampling.
    margin: float = 0.45
    """The generator keeps this many standard deviations inside the boundary, in 16 dimensions."""
    margin_growth: float = 1.06
