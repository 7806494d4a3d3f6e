"""Which of MediaPipe's 468 points is which."""

EYE_CORNERS = [33, 263]
RIGID = [33, 133, 362, 263, 168, 6, 197, 195, 5, 4, 98, 327]
"""Points of the eyes and nose, which speech doesn't move."""
OUTER_LIPS = [
    61,
    185,
    40,
    39,
    37,
    0,
    267,
    269,
    270,
    409,
    291,
    375,
    321,
    405,
    314,
    17,
    84,
    181,
    91,
    146,
]
INNER_LIPS = [
    78,
    191,
    80,
    81,
    82,
    13,
    312,
    311,
    310,
    415,
    308,
    324,
    318,
    402,
    317,
    14,
    87,
    178,
    88,
    95,
]
"""Each ring runs clockwise from the picture's left: the top is at 5, and the bottom at 15."""
JAW = [172, 136, 150, 149, 176, 148, 152, 377, 400, 378, 379, 365, 397]
