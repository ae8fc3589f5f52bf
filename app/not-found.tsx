import { Notice } from "#components/shell/notice.tsx";

export default function NotFound() {
  return (
    <Notice title="Nothing here" text="This page does not exist, or it is not yours.">
      <a href="/" className="button button-primary min-h-12">
        Start a new chat
      </a>
    </Notice>
  );
}
