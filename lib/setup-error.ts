/** A fault that the operator can mend. Its message names the cure, and is printed without a stack. */
export class SetupError extends Error {
  override name = "SetupError";
}
