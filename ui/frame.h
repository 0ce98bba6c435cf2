/* Lays out and draws one frame, and knows what a click lands on. */
#pragma once

#include "ui/screen.h"

/* The whole terminal, from the state as it is. */
void frame_draw(struct ui *ui);
/* Selects the row, or presses the key, that is at this place in the last frame. */
void frame_click(struct ui *ui, int y, int x);
