import { drawingSVG, pdf417 } from "bwip-js/generic";
import { useMemo } from "react";

/** PDF417, the symbol that IATA specifies for printed passes. Black on white in either theme, so that it scans. */
export default function Barcode({ text }: { text: string }) {
  const source = useMemo(() => {
    const svg = pdf417({ bcid: "pdf417", text, backgroundcolor: "FFFFFF", padding: 6 }, drawingSVG());
    return `data:image/svg+xml,${encodeURIComponent(svg)}`;
  }, [text]);
  return <img src={source} alt="Boarding pass barcode" className="size-full object-contain" />;
}
