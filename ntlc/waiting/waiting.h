/* Handlers that wait. ntlc checks a game as it is written. If anything in it waits, it then
 * rewrites those functions as plain Lua that can be entered again, and builds the game from that
 * text. So the VM and the compiler run the same state machine, and neither knows how it came about.
 */
#ifndef NTLC_WAITING_H
#define NTLC_WAITING_H

#include "files.h"
#include "findings.h"

struct waiting_plan;

/* Reports what cannot wait. NULL if nothing does, and after an error. */
struct waiting_plan *plan_waiting(struct diagnostics *diagnostics, const struct findings *findings);

/* Gives the game's sources as they were read, or as they are rewritten. */
const struct file_system *rewritten_files(struct waiting_plan *plan,
                                          const struct file_system *files);

/* Takes the findings of the new text. Reports the locals that cannot be kept, and gives the new
 * schema its `waits` and `kept_paths`. */
void finish_waiting(struct waiting_plan *plan, const struct findings *findings);

#endif
