import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import type { QueryName, QueryParams, QueryResult } from "../../../src/core/results/queries/queries";
import type { Plotter } from "../../charts/base/plot";
import { useQuery } from "../../state/use-query";
import type { QuerySource } from "../query";
import { Figure, type FigureOptions } from "./figure";

interface QueryFigureProps<Name extends QueryName> extends QuerySource<Name>, FigureOptions {
  /** `params` are those that produced `data`. */
  plot(data: QueryResult<Name>, params: QueryParams<Name>[0]): Plotter;
  /** Replaces `title` once there is a result. */
  formatTitle?(data: QueryResult<Name>): string;
}

/** The chart of one query. */
export function QueryFigure<Name extends QueryName>({
  query,
  params,
  formatTitle,
  ...props
}: QueryFigureProps<Name>): VNode {
  const elementRef = useRef<HTMLElement>(null);
  const queryState = useQuery(query, params, { elementRef });
  const { result } = queryState;
  return (
    <Figure
      {...props}
      title={(result && formatTitle?.(result.data)) ?? props.title}
      args={result && [result.data, result.params]}
      queryState={queryState}
      elementRef={elementRef}
    />
  );
}
