import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import type { QueryName, QueryParams, QueryResult } from "../../src/core/results/queries/queries";
import { useQuery } from "../state/use-query";
import { ErrorMessage } from "./error-message";

export interface QuerySource<Name extends QueryName> {
  query: Name;
  params?: QueryParams<Name>[0];
}

interface QueryProps<Name extends QueryName> extends QuerySource<Name> {
  /** Displayed until the first result arrives. */
  placeholder?: ComponentChildren;
  /** `params` are those that produced `data`. */
  children(data: QueryResult<Name>, params: QueryParams<Name>[0]): ComponentChildren;
}

/** Renders the result of a query, or its error. */
export function Query<Name extends QueryName>({
  query,
  params,
  placeholder = <p class="note loading">Working…</p>,
  children,
}: QueryProps<Name>): VNode {
  const elementRef = useRef<HTMLDivElement>(null);
  const { result, error, retry } = useQuery(query, params, { elementRef });
  return (
    <div ref={elementRef}>
      {error === undefined ? (
        result ? (
          children(result.data, result.params)
        ) : (
          placeholder
        )
      ) : (
        <ErrorMessage message={error} onRetry={retry} />
      )}
    </div>
  );
}
