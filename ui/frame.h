/* Lays out and draws one frame, and knows what a click lands on. */
#pragma once

#include "ui/screen.h"

void frame_draw(struct ui *ui);
int frame_list_height(struct ui *ui);
void frame_click(struct ui *ui, int y, int x);
