"""The active learner's constants. `benchmarks/tune.py` searches for them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Where the boundary is expected, before any answer.
    natural_reach: float = 1.35
    """In multiples of the radius that holds 90% of the examples."""
    label_reach: float = 1.45
    slope: float = 5.5
    """The logit falls by this much from the centre to the boundary."""
    label_ball: float = 0.6
    """How much all directions matter to a label, beside its contrast with the others."""
    spare_cue: float = 0.25
    cue_offset: float = 0.5
    rival_slope: float = 0.5
    rival_shift: float = 1.0
    wall_shift: float = 5.0
    saturation: float = 4.0
    """Beyond this logit the surface levels off, so that ripples can raise an island."""
    coarse_length: float = 1.5
    fine_length: float = 0.6
    cue_length: float = 0.5

    # Prior standard deviations of the parameters of a surface.
    natural_size_sd: float = 0.3
    label_size_sd: float = 0.6
    stretch_sd: float = 0.15
    shear_sd: float = 0.27
    shift_sd: float = 0.4
    natural_cue_sd: float = 0.2
    label_cue_sd: float = 0.25
    cue_shift_sd: float = 0.25
    slope_sd: float = 0.05
    level_sd: float = 1.1
    wall_sd: float = 1.5
    rival_sd: float = 0.7
    wall_shift_sd: float = 1.5
    tilt_sd: float = 0.2
    nearness_sd: float = 0.7
    coarse_sd: float = 0.5
    fine_sd: float = 0.35
    cue_ripple_sd: float = 0.35
    ripple_boost: float = 1.0
    """In few dimensions the answers lie close enough to trace a free form, so ripples are larger."""

    # Fitting.
    stubbornness: float = 6.0
    """The priors yield to the evidence as if they rested on this many parameters."""
    widest: float = 2.5
    example_weight: float = 1.0
    """All the examples together count as this many good ratings."""

    # Choosing questions.
    dilation: float = 2.0
    """Candidates lie up to this many logits outside the region."""
    exploration: float = 0.3
    doubt_floor: float = 0.15
    natural_weight: float = 1.0

    # Sampling.
    margin: float = 0.45
    """The generator keeps this many standard deviations inside the boundary, in 16 dimensions."""
    margin_growth: float = 1.0
