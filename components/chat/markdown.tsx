import ReactMarkdown from "react-markdown";

// No images and no links: a URL that the model wrote could carry the user's data to whoever it names.
const ALLOWED = ["p", "br", "strong", "em", "ul", "ol", "li", "code", "pre", "blockquote"];

export default function Markdown({ text }: { text: string }) {
  return (
    <ReactMarkdown allowedElements={ALLOWED} unwrapDisallowed>
      {text}
    </ReactMarkdown>
  );
}
