# %%
A = X.T @ X + np.eye(2)
b = X.T @ y
ridge_system = (A, b)
# %%
L = np.array([[np.sqrt(15), 0], [13 / np.sqrt(15), np.sqrt(22 - 169 / 15)]])
# %%
z1 = 51 / L[0, 0]
z = np.array([z1, (62 - L[1, 0] * z1) / L[1, 1]])
# %%
w2 = z[1] / L[1, 1]
w_ridge = np.array([(z[0] - L[1, 0] * w2) / L[0, 0], w2])
# %%
w_ols = np.linalg.solve(X.T @ X, X.T @ y)
# %%
my_A = my.X.T @ my.X + my.lam * np.eye(2)
my_b = my.X.T @ my.y
my_L = np.linalg.cholesky(my_A)
my_z = np.linalg.solve(my_L, my_b)
my_w = np.linalg.solve(my_L.T, my_z)
# %%
def cholesky_factor(A):
    d = A.shape[0]
    L = np.zeros((d, d))
    for j in range(d):
        for i in range(j, d):
            s = A[i, j] - L[i, :j] @ L[j, :j]
            L[i, j] = np.sqrt(s) if i == j else s / L[j, j]
    return L
# %%
def forward_solve(L, b):
    d = len(b)
    z = np.zeros(d)
    for i in range(d):
        z[i] = (b[i] - L[i, :i] @ z[:i]) / L[i, i]
    return z
# %%
def back_solve(U, z):
    d = len(z)
    w = np.zeros(d)
    for i in range(d - 1, -1, -1):
        w[i] = (z[i] - U[i, i + 1:] @ w[i + 1:]) / U[i, i]
    return w
# %%
def ridge_cholesky(X, y, lam):
    L = cholesky_factor(X.T @ X + lam * np.eye(X.shape[1]))
    return back_solve(L.T, forward_solve(L, X.T @ y))
# %%
energy = sqnorm(ys - Xs * ws) / (2 * sigma**2) + sqnorm(ws) / (2 * tau**2)
lam_of_prior = sigma**2 / tau**2
# %%
weights = np.array([ridge_cholesky(X_sim, y_sim, lam) for lam in lams])
for j in range(5):
    plt.semilogx(lams, weights[:, j], label=f"w{j + 1}")
plt.xlabel("lambda")
plt.ylabel("weight")
plt.title("Ridge path")
plt.legend()
plt.show()
# %% [markdown]
# $w_1$ and $w_2$ change first. Their columns are almost copies of one another, so the smallest
# eigenvalue of $X^\top X$ is close to zero. Ridge multiplies the component along each eigenvector by
# $s/(s+\lambda)$, which drops as soon as $\lambda$ reaches $s$. As $\lambda \to \infty$ all five weights go to
# zero, which corresponds to $\tau \to 0$, a prior that is certain the weights are zero.
