import { useCallback, useLayoutEffect, useRef, useState } from "react";

const NEAR_BOTTOM_PX = 40;

/** Keeps a scroller at its end as its content grows, until the reader scrolls up. */
export function useFollowScroll() {
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  const [isAway, setAway] = useState(false);

  const follow = useCallback(() => {
    isFollowing.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    let lastTop = 0;
    function onScroll(this: HTMLElement) {
      const isAtEnd = this.scrollHeight - this.scrollTop - this.clientHeight < NEAR_BOTTOM_PX;
      // Growing content also leaves the end behind, but only the reader moves up.
      if (isAtEnd || this.scrollTop < lastTop) isFollowing.current = isAtEnd;
      lastTop = this.scrollTop;
      setAway(!isFollowing.current);
    }
    const observer = new ResizeObserver(() => {
      onScroll.call(element);
      if (isFollowing.current) follow();
      lastTop = element.scrollTop;
    });
    for (const watched of [element, ...element.children]) observer.observe(watched);
    element.addEventListener("scroll", onScroll);
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", onScroll);
    };
  }, [follow]);

  return { scroller, isAway, follow };
}
