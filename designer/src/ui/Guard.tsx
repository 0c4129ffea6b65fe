import { Component, type ReactNode } from "react";

interface Props {
  /** It tries again when this changes. */
  version: unknown;
  instead: (failure: unknown) => ReactNode;
  children: ReactNode;
}

/** What cannot be drawn must not take the rest of the page, and its unsaved edits, with it. */
export class Guard extends Component<Props, { caught?: { failure: unknown } }> {
  state: { caught?: { failure: unknown } } = {};

  static getDerivedStateFromError = (failure: unknown) => ({ caught: { failure } });

  componentDidUpdate({ version }: Props, before: typeof this.state) {
    if (before.caught && this.state.caught && version !== this.props.version) this.setState({ caught: undefined });
  }

  render() {
    return this.state.caught ? this.props.instead(this.state.caught.failure) : this.props.children;
  }
}
