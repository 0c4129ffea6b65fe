import { useEffect, useRef, useState } from "react";
import { type Diagnostic, diagnosticsOf } from "../api";

interface Picked<Found> {
  path: string;
  found?: Found;
  problems?: Diagnostic[];
}

/**
 * The file that was clicked in a dialog, and what `look` finds in it. `settle` may act on that at once, and then says
 * true. Nothing happens if the dialog has closed meanwhile.
 */
export function usePickedFile<Found>(
  look: (path: string) => Promise<Found>,
  settle: (path: string, found: Found) => boolean,
) {
  const [picked, setPicked] = useState<Picked<Found>>();
  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);
  const pick = (path: string) => {
    setPicked({ path });
    look(path).then(
      (found) => isOpen.current && !settle(path, found) && setPicked({ path, found }),
      (failure) => setPicked({ path, problems: diagnosticsOf(failure) }),
    );
  };
  const waiting = picked && !picked.found && !picked.problems ? picked.path : undefined;
  return { picked: waiting ? undefined : picked, waiting, pick, goBack: () => setPicked(undefined) };
}
