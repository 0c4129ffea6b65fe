import { Component, type ReactNode } from "react";

interface Props {
  /** It tries again when this changes. */
  version: number;
  children: ReactNode;
}

/** A view that cannot be drawn must not take the page, and its unsaved edits, with it. */
export class Guard extends Component<Props, { failure?: unknown }> {
  state: { failure?: unknown } = {};

  static getDerivedStateFromError = (failure: unknown) => ({ failure });

  componentDidUpdate({ version }: Props) {
    if (this.state.failure && version !== this.props.version) this.setState({ failure: undefined });
  }

  render() {
    if (!this.state.failure) return this.props.children;
    return (
      <p className="empty">This cannot be shown ({String(this.state.failure)}). Undo, or go on in the YAML view.</p>
    );
  }
}
